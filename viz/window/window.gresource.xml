<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/mpiviz/MPIViz">
    <file>style.css</file>
    <file>canvas/caption.ui</file>
    <file>canvas/viewer.ui</file>
    <file>dialogs/check-dialog.ui</file>
    <file>dialogs/compare-dialog.ui</file>
    <file>dialogs/details.ui</file>
    <file>dialogs/shortcuts.ui</file>
    <file>panels/algorithm-chooser.ui</file>
    <file>panels/call-list.ui</file>
    <file>panels/chooser-button.ui</file>
    <file>panels/chooser-row.ui</file>
    <file>panels/chooser.ui</file>
    <file>panels/code-pane.ui</file>
    <file>panels/explain-pane.ui</file>
    <file>panels/history.ui</file>
    <file>panels/inspector.ui</file>
    <file>panels/lesson-bar.ui</file>
    <file>panels/predict-bar.ui</file>
    <file>panels/profile-pane.ui</file>
    <file>panels/profile-table.ui</file>
    <file>panels/scenario-panel.ui</file>
    <file>panels/side-panel.ui</file>
    <file>panels/source-view.ui</file>
    <file>panels/step-bar.ui</file>
    <file>panels/view-bar.ui</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/org.mpiviz.MPIViz.svg">../../data/org.mpiviz.MPIViz.svg</file>
  </gresource>
</gresources>
