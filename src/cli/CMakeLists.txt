# The program that users run: the command line, with the server's core.
if(TARGET server)
  add_layer(cli libcurl)
  target_link_libraries(cli PUBLIC server common)

  add_executable(millrace main.c)
  target_link_libraries(millrace PRIVATE cli)
  embed_folder(millrace samples "${PROJECT_SOURCE_DIR}/samples")
  embed_web_app(millrace)
endif()
