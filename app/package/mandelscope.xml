<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kfr">
    <comment>Fractal location</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mandelscope"/>
    <glob pattern="*.kfr"/>
  </mime-type>
</mime-info>
