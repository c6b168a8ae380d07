# What `vm report` puts into each page: its own files, and the distribution's Chart.js with its licence. The tree gets a
# copy of those two, so that it works wherever it is moved.
ferry_ship_folder(tools/cli/report/page share/ferry/report)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, as one script")
find_file(CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED DOC "Its licence")
configure_file("${CHART_JS}" share/ferry/chart.js/chart.min.js COPYONLY)
configure_file("${CHART_JS_LICENCE}" share/ferry/chart.js/copyright COPYONLY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/ferry/chart.js" DESTINATION share/ferry)
