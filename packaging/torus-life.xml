<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-life-rle">
    <comment>Life pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <!-- A rare kind of bitmap has this ending too, and most patterns have no fixed start to tell them by. -->
    <glob pattern="*.rle" weight="60"/>
    <magic><match type="string" offset="0" value="#CXRLE "/></magic>
  </mime-type>
  <mime-type type="text/x-life-macrocell">
    <comment>Life pattern (macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <glob pattern="*.mc"/>
    <magic><match type="string" offset="0" value="[M2]"/></magic>
  </mime-type>
  <mime-type type="text/x-life">
    <comment>Life pattern (Life 1.05 or 1.06)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <glob pattern="*.lif105"/>
    <glob pattern="*.lif106"/>
    <magic><match type="string" offset="0" value="#Life 1.0"/></magic>
  </mime-type>
  <mime-type type="text/x-life-plaintext">
    <comment>Life pattern (plaintext)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <glob pattern="*.cells"/>
  </mime-type>
  <mime-type type="text/x-mcell">
    <comment>MCell pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <glob pattern="*.mcl"/>
    <magic><match type="string" offset="0" value="#MCell"/></magic>
  </mime-type>
  <mime-type type="text/x-golly-rule">
    <comment>Cellular automaton rule</comment>
    <sub-class-of type="text/plain"/>
    <icon name="torus-life"/>
    <glob pattern="*.rule"/>
    <magic><match type="string" offset="0" value="@RULE "/></magic>
  </mime-type>
</mime-info>
