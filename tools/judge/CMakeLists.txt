# Nothing here is hot, and the reader's first check waits for all of it to compile.
add_compile_options(-O0)

membook_library(standard
  SOURCES standard.cpp
  PUBLIC membook::model
  PRIVATE fmt::fmt membook::host nlohmann_json::nlohmann_json)
membook_unoptimised(membook_standard)

membook_library(judge
  SOURCES book_exercise.cpp compile.cpp expectation.cpp judge.cpp speed.cpp trial.cpp verdict.cpp
  PUBLIC fmt::fmt membook::standard membook::model membook::support
  PRIVATE membook::journal)
membook_unoptimised(membook_judge)
target_compile_definitions(membook_judge PRIVATE
  MEMBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}"
  MEMBOOK_CCACHE="$<$<BOOL:${MEMBOOK_CCACHE}>:${MEMBOOK_CCACHE}>"
  MEMBOOK_CUDA_LIBRARIES="$<TARGET_FILE_DIR:CUDA::cudart>"
  MEMBOOK_CXX="${CMAKE_CXX_COMPILER}"
  MEMBOOK_NVCC="${CMAKE_CUDA_COMPILER}"
  MEMBOOK_HOST_COMPILER_FLAG="$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
  MEMBOOK_LAUNCHER="$<TARGET_FILE:membook-launch>"
  MEMBOOK_RUNNER="$<TARGET_FILE:membook-check-runner>")

# Checks and answers are loaded into the runner, and may call anything in these libraries.
membook_program(membook-check-runner
  SOURCES runner.cpp
  LIBRARIES -Wl,--whole-archive membook::check membook::cuda membook::model GTest::gtest
            -Wl,--no-whole-archive membook::journal membook::support ${CMAKE_DL_LIBS})
set_target_properties(membook-check-runner PROPERTIES ENABLE_EXPORTS ON EXCLUDE_FROM_ALL ON)

membook_program(membook-judge SOURCES main.cpp LIBRARIES membook::judge)
set_target_properties(membook-judge PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(membook-judge membook-check-runner membook-launch)

membook_program(membook-set-limit SOURCES set_limit.cpp LIBRARIES membook::judge)
membook_program(membook-timer SOURCES timer.cpp
                LIBRARIES membook::judge membook::results nlohmann_json::nlohmann_json Threads::Threads)
foreach(program IN ITEMS membook-set-limit membook-timer)
  membook_unoptimised(${program})
  add_dependencies(${program} membook-judge)
  if(NOT MEMBOOK_TEST_COMMON)
    set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

if(MEMBOOK_TEST_COMMON)
  membook_check_library(sample-check twice tests/twice_check.cpp)
  membook_check_library(timed-sample-check timed tests/timed_check.cpp)
  membook_test(judge SOURCES tests/judge_test.cpp LIBRARIES membook::judge)
  target_compile_definitions(judge-test PRIVATE
    MEMBOOK_JUDGE="$<TARGET_FILE:membook-judge>"
    MEMBOOK_SAMPLE_CHECK="$<TARGET_FILE:sample-check>"
    MEMBOOK_TIMED_CHECK="$<TARGET_FILE:timed-sample-check>"
    MEMBOOK_FAKE_DRIVER_DIR="$<TARGET_FILE_DIR:fake-driver>")
  add_dependencies(judge-test sample-check timed-sample-check fake-driver)
endif()

# The timer takes only the book's own exercises.
if(MEMBOOK_TEST_COMMON AND MEMBOOK_CHAPTERS STREQUAL "all")
  membook_test(timer SOURCES tests/timer_test.cpp LIBRARIES membook::host)
  target_compile_definitions(timer-test PRIVATE
    MEMBOOK_TIMER="$<TARGET_FILE:membook-timer>"
    MEMBOOK_ROOT="${PROJECT_SOURCE_DIR}"
    MEMBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}"
    MEMBOOK_FAKE_DRIVER_DIR="$<TARGET_FILE_DIR:fake-driver>")
  add_dependencies(timer-test membook-timer check-grid-stride fake-driver)
endif()
