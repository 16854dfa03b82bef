styles:
  output: autotag/%(version)s_autotag.css
  contents:
    - autotag.css

keys:
  output: autotag/%(version)s_keys.js
  extra:
    preload:
      - base/main
  contents:
    - keys.js
