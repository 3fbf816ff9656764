<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/mpiviz/MPIViz">
    <file>call-list.ui</file>
    <file>check.ui</file>
    <file>chooser-button.ui</file>
    <file>chooser-row.ui</file>
    <file>chooser.ui</file>
    <file>code-pane.ui</file>
    <file>compare.ui</file>
    <file>details.ui</file>
    <file>explain-pane.ui</file>
    <file>history.ui</file>
    <file>inspector.ui</file>
    <file>lesson-bar.ui</file>
    <file>predict-bar.ui</file>
    <file>scenario-panel.ui</file>
    <file>shortcuts.ui</file>
    <file>step-bar.ui</file>
    <file>style.css</file>
    <file>viewer.ui</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/org.mpiviz.MPIViz.svg">../../data/org.mpiviz.MPIViz.svg</file>
  </gresource>
</gresources>
