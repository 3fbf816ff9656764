<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.mpiviz.MPIViz" path="/org/mpiviz/MPIViz/">
    <key name="width" type="i">
      <default>1270</default>
      <summary>The window's width</summary>
    </key>
    <key name="height" type="i">
      <default>790</default>
      <summary>The window's height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="speed" type="d">
      <range min="0.25" max="8"/>
      <default>1</default>
      <summary>How fast steps are played</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark colours</summary>
    </key>
  </schema>
</schemalist>
