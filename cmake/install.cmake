# The program finds its files relative to itself, so the folders are fixed and the whole can be moved.
include(CMakePackageConfigHelpers)
set(package lib/cmake/hwkit)

foreach(target hwkit hwkit_system hwkit_cli hwkit_run)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} EXPORT hwkit-targets ARCHIVE DESTINATION lib RUNTIME DESTINATION bin
            INCLUDES DESTINATION include)
  endif()
endforeach()
if(TARGET hwkit_front_end)
  set_target_properties(hwkit_front_end PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS hwkit_front_end LIBRARY DESTINATION lib/hwkit)
endif()
install(DIRECTORY runtime/include DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share DESTINATION . PATTERN components EXCLUDE)
install(DIRECTORY components examples DESTINATION share/hwkit USE_SOURCE_PERMISSIONS
        PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/hwkit)
install(DIRECTORY docs DESTINATION share/doc/hwkit)
# For the manual's links.
file(CREATE_LINK ../../hwkit/examples ${PROJECT_BINARY_DIR}/examples.link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/examples.link DESTINATION share/doc/hwkit RENAME examples)

install(EXPORT hwkit-targets NAMESPACE hwkit:: DESTINATION ${package})
write_basic_package_version_file(hwkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hwkit-config.cmake cmake/hwkit-components.cmake
              ${PROJECT_BINARY_DIR}/hwkit-config-version.cmake DESTINATION ${package})

# The build tree is a package too, so that a project from `hwkit new` needs no installation.
export(EXPORT hwkit-targets NAMESPACE hwkit:: FILE ${package}/hwkit-targets.cmake)
foreach(file hwkit-config.cmake hwkit-components.cmake)
  configure_file(cmake/${file} ${package}/${file} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hwkit)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/components ${PROJECT_BINARY_DIR}/share/hwkit/components SYMBOLIC)

function(hwkit_install_pkg_config name description lines)
  file(GENERATE OUTPUT ${name}.pc CONTENT "prefix=\${pcfiledir}/../..
Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
${lines}
")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

get_target_property(compile_options hwkit INTERFACE_COMPILE_OPTIONS)
get_target_property(link_options hwkit INTERFACE_LINK_OPTIONS)
list(TRANSFORM link_options REPLACE "^LINKER:" "-Wl,")
list(JOIN compile_options " " compile_options)
list(JOIN link_options " " link_options)
hwkit_install_pkg_config(hwkit "hwkit's simulation runtime"
                         "Cflags: -I\${prefix}/include ${compile_options}
Libs: -L\${prefix}/lib ${link_options} -lhwkit -lm")
if(TARGET hwkit_system)
  hwkit_install_pkg_config(hwkit-system "hwkit's RISC-V host" "Requires: hwkit libelf
Libs: -L\${prefix}/lib -lhwkit_system")
endif()

if(TARGET hwkit_cli)
  set(page ${PROJECT_BINARY_DIR}/share/man/man1/hwkit.1)
  add_custom_command(OUTPUT ${page} DEPENDS hwkit_cli cmake/man-page.cmake cmake/hwkit.1.in VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DHWKIT=$<TARGET_FILE:hwkit_cli> -DPAGE=${page}
                             -P ${PROJECT_SOURCE_DIR}/cmake/man-page.cmake)
  add_custom_target(man_page ALL DEPENDS ${page})
endif()
