# Runs the check_pose.py in SAMPLES, with PYTHON, against PROGRAM, on the PROCESSOR: Gpu, Cpu or Entities.
cmake_minimum_required(VERSION 3.25)

if(NOT EXISTS "${SAMPLES}/check_pose.py")
  if(NOT "$ENV{CI}" STREQUAL "")
    message(FATAL_ERROR "CI needs the samples, and ${SAMPLES} has no check_pose.py; set THRONG_SAMPLES")
  endif()
  message("Skipped: there are no samples in ${SAMPLES}; set THRONG_SAMPLES to their folder")
  return()
endif()

if(PROCESSOR STREQUAL "Cpu")
  list(APPEND options --cpu)
elseif(PROCESSOR STREQUAL "Entities")
  list(APPEND options --entities)
endif()
if(NOT "$ENV{THRONG_TEST_VALIDATION}" STREQUAL "0")
  list(APPEND options --validate)
endif()
if(NOT "$ENV{THRONG_TEST_DEVICE}" STREQUAL "")
  list(APPEND options --device "$ENV{THRONG_TEST_DEVICE}")
endif()
execute_process(COMMAND "${PYTHON}" "${SAMPLES}/check_pose.py" "${PROGRAM}" "${SAMPLES}" --max-samples 2 -- ${options}
                COMMAND_ERROR_IS_FATAL ANY)
