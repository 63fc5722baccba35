# CTest reads this after it has listed the tests. These wait for a software driver to draw dozens of frames of a window.
set_tests_properties(
  view.CardViewer.PlaysBlendsAndStepsClipsAndShowsTheirMotion
  view.CardViewer.PicksACharacterAndEditsItWithoutWaiting
  view.CardViewer.OrbitsAndSurvivesResizing
  view.Viewer.ShowsSkeletonsAndEditsWhatTheGpuIsAheadOnWithoutWaiting
  PROPERTIES LABELS slow)
