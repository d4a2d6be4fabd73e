# cmake -DHWKIT=... -DDEVICE=... -DCLOCK=... -DDSPS=... -DBRAMS=... -P synth.cmake
set(ENV{TMPDIR} "${CMAKE_CURRENT_BINARY_DIR}/a folder with spaces")
file(MAKE_DIRECTORY $ENV{TMPDIR})
execute_process(COMMAND ${HWKIT} synth ${CMAKE_CURRENT_LIST_DIR}/synth_kernel.c --top kernel
                        --device ${DEVICE} --clock ${CLOCK} --json ${DEVICE}.json
                COMMAND_ERROR_IS_FATAL ANY)
file(READ ${DEVICE}.json json)
foreach(key luts ffs dsps brams fmax_mhz meets_clock)
  string(JSON ${key} GET "${json}" ${key})
endforeach()
string(JSON steps LENGTH "${json}" designs 0 critical_path)

# The wrapper's 264 input registers must not be counted.
if(NOT (dsps EQUAL DSPS AND brams EQUAL BRAMS AND luts GREATER 16 AND luts LESS 600
        AND ffs GREATER 2 AND ffs LESS 200 AND meets_clock AND fmax_mhz LESS 300 AND steps GREATER 2))
  message(FATAL_ERROR "unexpected figures:\n${json}")
endif()
