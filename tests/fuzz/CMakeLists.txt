# With FUZZ each target is a libFuzzer program. Without, it is a unit test that replays its seeds.
add_custom_target(fuzz-targets)
add_dependencies(unit-tests fuzz-targets)

add_library(fuzz-support STATIC EXCLUDE_FROM_ALL support/target.c)
target_link_libraries(fuzz-support PUBLIC common)
if(NOT FUZZ)
  target_sources(fuzz-support PRIVATE support/replay.c)
endif()

add_library(fuzz-worker STATIC EXCLUDE_FROM_ALL support/answers.c support/decoding.c
                                                support/importing.c support/job.c)
target_link_libraries(fuzz-worker PUBLIC fuzz-support worker)

# Makes fuzz_NAME of NAME.c. The other arguments are the functions that it has a STAND_IN for.
function(add_fuzz_target NAME LAYER)
  add_executable(fuzz_${NAME} EXCLUDE_FROM_ALL ${NAME}.c)
  target_link_libraries(fuzz_${NAME} PRIVATE fuzz-support ${LAYER})
  list(TRANSFORM ARGN PREPEND "LINKER:--wrap=" OUTPUT_VARIABLE wraps)
  target_link_options(fuzz_${NAME} PRIVATE ${wraps} $<$<BOOL:${FUZZ}>:-fsanitize=fuzzer>)
  set_target_properties(fuzz_${NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(fuzz-targets fuzz_${NAME})
  add_test(NAME fuzz/${NAME} COMMAND fuzz_${NAME} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${NAME}")
endfunction()

set(web_api web_api_send web_api_send_aside web_api_receive web_api_receive_all)

add_fuzz_target(clickhouse fuzz-worker ${web_api} g_intern_string)
add_fuzz_target(cron common)
add_fuzz_target(csv fuzz-worker)
add_fuzz_target(job_protocol server worker_start worker_receive worker_reply worker_free
                store_take_files store_discard_files)
add_fuzz_target(json fuzz-worker)
add_fuzz_target(mysql fuzz-worker g_intern_string)
add_fuzz_target(odbc fuzz-worker SQLDescribeCol SQLColAttribute)
add_fuzz_target(placeholders common)
add_fuzz_target(postgresql fuzz-worker PQsendQuery PQsendQueryParams PQgetCopyData
                postgresql_result)
add_fuzz_target(trino fuzz-worker ${web_api} g_intern_string)
add_fuzz_target(xlsx fuzz-worker)
