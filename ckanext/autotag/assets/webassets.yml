styles:
  output: autotag/%(version)s_autotag.css
  contents:
    - autotag.css
    - search.css

forms:
  output: autotag/%(version)s_forms.js
  extra:
    preload:
      - base/main
  contents:
    - forms.js

suggestions:
  output: autotag/%(version)s_suggestions.js
  extra:
    preload:
      - base/main
  contents:
    - suggestions.js
