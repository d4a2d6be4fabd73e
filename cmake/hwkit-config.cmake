# Defines hwkit::hwkit (the runtime library), hwkit::cli (the program), hwkit_add_component() and
# HWKIT_LIBRARY_DIR (the component library).
include(${CMAKE_CURRENT_LIST_DIR}/hwkit-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hwkit-components.cmake)
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} _hwkit_package) # /lib may be a link to /usr/lib
cmake_path(SET HWKIT_LIBRARY_DIR NORMALIZE ${_hwkit_package}/../../../share/hwkit/components)
unset(_hwkit_package)
