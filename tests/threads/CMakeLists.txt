# What a build with ThreadSanitizer adds to the server. Other builds only give clang-tidy its flags.
add_library(glib-locks OBJECT EXCLUDE_FROM_ALL glib_locks.c)
target_link_libraries(glib-locks PUBLIC common)
if(NOT SANITIZE STREQUAL "thread")
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS glib_locks.c)
file(STRINGS glib_locks.c wraps REGEX "^WRAPPED")
list(TRANSFORM wraps REPLACE "^WRAPPED\\([^,]+, ([a-z_]+)\\).*" "LINKER:--wrap=\\1")
target_link_options(glib-locks INTERFACE ${wraps})
target_link_libraries(millrace PRIVATE glib-locks)
