# The program finds its files relative to itself, so the folders are fixed and the whole can be moved.
include(CMakePackageConfigHelpers)
set(package lib/cmake/hwkit)

set_target_properties(hwkit_cli PROPERTIES EXPORT_NAME cli INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS hwkit hwkit_cli EXPORT hwkit-targets ARCHIVE DESTINATION lib RUNTIME DESTINATION bin
        INCLUDES DESTINATION include)
install(DIRECTORY runtime/include ${PROJECT_BINARY_DIR}/share DESTINATION .)
install(EXPORT hwkit-targets NAMESPACE hwkit:: DESTINATION ${package})

write_basic_package_version_file(hwkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hwkit-config.cmake cmake/hwkit-components.cmake
              ${PROJECT_BINARY_DIR}/hwkit-config-version.cmake DESTINATION ${package})
