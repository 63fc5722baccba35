throng_add_app_library(inspect
  SOURCES fields.cpp live_value.cpp plot.cpp statistics_panel.cpp tables_panel.cpp widgets.cpp world_panel.cpp
  USES throng::db throng::ecs fmt::fmt PkgConfig::imgui)
