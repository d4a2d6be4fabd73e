# Defines hwkit::hwkit (the runtime library), hwkit::cli (the program) and hwkit_add_component().
include(${CMAKE_CURRENT_LIST_DIR}/hwkit-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hwkit-components.cmake)
