# hwkit_add_component(<name> SOURCES <file>...
#                     [TOP <name>] [CLOCK <ns>] [DEVICE <name>]
#                     [INCLUDE_DIRECTORIES <dir>...] [DEFINITIONS <macro>[=<value>]...]
#                     [ARGUMENTS <argument>...] [OPTIONS <option>...]
#                     [PARAMETERS <macro>=<value>,...] [BASELINE <file>]
#                     [RTL <file>...] [RTL_MAP <file>...] [RTL_REGISTERS <header>...])
#
# Declares a component and its testbench. See docs/cmake.md.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

# `hwkit regress` reads this folder, which holds only what this configuration declares.
file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/hwkit-tests)

function(_hwkit_append_paths list option)
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND ${list} ${option} "${path}")
  endforeach()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

function(_hwkit_add_test name)
  add_test(NAME ${name} COMMAND hwkit::cli ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS hwkit ENVIRONMENT "${HWKIT_TEST_ENVIRONMENT}")
endfunction()

function(hwkit_add_component name)
  set(lists SOURCES INCLUDE_DIRECTORIES DEFINITIONS ARGUMENTS OPTIONS PARAMETERS RTL RTL_MAP
            RTL_REGISTERS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP;CLOCK;DEVICE;BASELINE" "${lists}")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hwkit_add_component(${name}): unknown argument ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "hwkit_add_component(${name}) needs SOURCES")
  elseif(NOT TARGET hwkit::cli)
    message(FATAL_ERROR "hwkit_add_component(${name}) needs the hwkit program, and this hwkit was "
                        "built with HWKIT_RUNTIME_ONLY")
  endif()

  set(design "")
  _hwkit_append_paths(design "" ${arg_SOURCES})
  set(sources ${design})
  _hwkit_append_paths(design -I ${arg_INCLUDE_DIRECTORIES})
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  list(APPEND design ${arg_DEFINITIONS})
  foreach(key TOP CLOCK DEVICE)
    if(DEFINED arg_${key})
      string(TOLOWER ${key} option)
      list(APPEND design --${option} ${arg_${key}})
    endif()
  endforeach()
  set(rtl "")
  _hwkit_append_paths(rtl --rtl ${arg_RTL})
  _hwkit_append_paths(rtl --rtl-map ${arg_RTL_MAP})
  _hwkit_append_paths(rtl --rtl-registers ${arg_RTL_REGISTERS})
  set(run ${arg_OPTIONS})
  if(DEFINED arg_ARGUMENTS)
    list(APPEND run -- ${arg_ARGUMENTS})
  endif()

  _hwkit_add_test(${name}.model sim ${design} ${run})
  _hwkit_add_test(${name}.cosim cosim ${design} ${rtl} ${run})
  if(NOT rtl)
    set(extract extract ${design} -o ${CMAKE_CURRENT_BINARY_DIR}/hls_out/${name})
    set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}_extract.d)
    add_custom_command(OUTPUT ${depfile} COMMAND hwkit::cli ${extract} --depfile ${depfile}
                       DEPENDS ${sources} hwkit::cli DEPFILE ${depfile}
                       COMMENT "Extracting ${name}" VERBATIM)
    add_custom_target(${name}_extract ALL DEPENDS ${depfile})
    _hwkit_add_test(${name}.extract ${extract})
    _hwkit_add_test(${name}.timed sim ${design} --level timed ${run})
  endif()

  list(TRANSFORM arg_PARAMETERS PREPEND --param=)
  set(regress ${design} ${rtl} --name ${name} ${arg_PARAMETERS})
  _hwkit_append_paths(regress --baseline ${arg_BASELINE})
  if(arg_BASELINE)
    _hwkit_add_test(${name}.baseline regress ${regress} --baseline-only
                    --work ${CMAKE_CURRENT_BINARY_DIR}/${name}.baseline ${run})
  endif()
  string(JOIN "\n" lines "hwkit test 1" ${CMAKE_CURRENT_SOURCE_DIR} ${regress} ${run})
  file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/hwkit-tests/${name} CONTENT "${lines}")
endfunction()
