cmake_minimum_required(VERSION 3.22)
project(millrace VERSION 0.1.0 LANGUAGES C)

set(SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_compile_definitions(_GNU_SOURCE MILLRACE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes -Wvla
                    -Wno-unused-parameter -Wno-missing-field-initializers
                    -fstack-protector-strong)
if(SANITIZE)
  add_compile_options(-fsanitize=${SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SANITIZE})
endif()
option(FUZZ "Build tests/fuzz with libFuzzer, which takes clang" OFF)
if(FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(src)

find_package(PkgConfig REQUIRED)
include(cmake/DuckDB.cmake)
include(cmake/Embed.cmake)
include(cmake/Web.cmake)

# Makes the library NAME of every C file under src/NAME but main.c, so that unit tests can link
# it. The other arguments are the pkg-config modules that it needs.
function(add_layer NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${NAME}/*.c")
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  pkg_check_modules(${NAME}_modules REQUIRED IMPORTED_TARGET ${ARGN})
  add_library(${NAME} STATIC ${sources})
  target_link_libraries(${NAME} PUBLIC PkgConfig::${NAME}_modules)
endfunction()

add_layer(common glib-2.0>=2.68 gio-2.0 jansson yaml-0.1)
option(FAULT_POINTS "Let tests fail and kill at the named fault points" OFF)
if(FAULT_POINTS)
  set_source_files_properties(src/common/faults.c PROPERTIES COMPILE_DEFINITIONS FAULT_POINTS=1)
endif()
add_subdirectory(src/worker)
add_subdirectory(src/server)
add_subdirectory(src/cli)

if(TARGET millrace)
  add_subdirectory(packaging)
endif()

enable_testing()
add_subdirectory(tests/unit)
add_subdirectory(tests/fuzz)
add_subdirectory(tests/threads)

add_executable(bare-duckdb EXCLUDE_FROM_ALL bench/bare_duckdb.c)
target_link_libraries(bare-duckdb PRIVATE duckdb)
