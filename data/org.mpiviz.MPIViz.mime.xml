<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mpiviz">
    <comment>MPIViz trace</comment>
    <magic><match type="string" offset="0" value="\x89MPIVIZ\n"/></magic>
    <glob pattern="*.mpiviz"/>
  </mime-type>
</mime-info>
