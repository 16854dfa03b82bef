styles:
  output: autotag/%(version)s_autotag.css
  contents:
    - autotag.css

forms:
  output: autotag/%(version)s_forms.js
  extra:
    preload:
      - base/main
  contents:
    - forms.js
