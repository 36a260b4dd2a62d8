# The installed tree and its packages. Every path in the tree is relative, so it can be moved.
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/davit")
set(stock_dir "${CMAKE_INSTALL_LIBDIR}/davit")

install(TARGETS ${exported} EXPORT davit)
install(EXPORT davit NAMESPACE davit:: FILE davit-targets.cmake DESTINATION "${cmake_dir}")
install(DIRECTORY sdk/include/ host/include/ TYPE INCLUDE)
install(FILES ${plugin_tools} DESTINATION "${cmake_dir}")

install(FILES packaging/davit.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/davit.bash RENAME davit
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY sdk/examples DESTINATION "${CMAKE_INSTALL_DOCDIR}/sdk"
        USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(DIRECTORY sdk/schemas sdk/lua DESTINATION "${CMAKE_INSTALL_DATADIR}/davit")

# A stock feature goes with the headers of its services, which USES finds as davit_api::NAME.
if(DAVIT_STOCK)
    install(DIRECTORY experiences DESTINATION "${stock_dir}")
    get_target_property(features davit_stock DAVIT_FEATURES)
    set(apis)
    foreach(feature IN LISTS features)
        get_target_property(folder ${feature} DAVIT_FOLDER)
        get_target_property(type ${feature} TYPE)
        cmake_path(GET folder FILENAME name)
        install(DIRECTORY "${folder}" DESTINATION "${stock_dir}/plugins" PATTERN *.so EXCLUDE)
        if(type STREQUAL MODULE_LIBRARY)
            install(TARGETS ${feature} DESTINATION "${stock_dir}/plugins/${name}")
        endif()
        if(TARGET ${feature}_api)
            get_target_property(headers ${feature} DAVIT_API)
            install(DIRECTORY "${headers}/" TYPE INCLUDE FILES_MATCHING PATTERN *.h)
            list(APPEND apis ${feature}_api)
        endif()
    endforeach()
    if(apis)
        install(TARGETS ${apis} EXPORT davit_api)
        install(EXPORT davit_api NAMESPACE davit_api:: FILE davit-api-targets.cmake
                DESTINATION "${cmake_dir}")
    endif()
endif()

set(stock_from_config ../../davit)
configure_file(packaging/davit-config.cmake.in packaging/davit-config.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/packaging/davit-config.cmake"
              "${generated}/davit-config-version.cmake" DESTINATION "${cmake_dir}")

file(RELATIVE_PATH pc_includedir
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_names davit davit-cli)
if(TARGET davit_lua)
    list(APPEND pc_names davit-lua)
    string(PREPEND lua_flags "-ldavit_lua ")
endif()
if(TARGET davit_net)
    list(APPEND pc_names davit-net)
    string(PREPEND net_flags "-ldavit_net ")
endif()
foreach(name IN LISTS pc_names)
    configure_file(packaging/${name}.pc.in packaging/${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/packaging/${name}.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    find_program(DAVIT_SHLIBDEPS dpkg-shlibdeps)
    if(DAVIT_SHLIBDEPS)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The davit developers")
    set(CPACK_PACKAGE_DESCRIPTION
        "The davit program, libdavit, the plugin SDK, and the stock features and experiences.")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
        "binutils, cmake, gcc, libcjson-dev, libedit-dev, libenet-dev, liblua5.4-dev, libmicrohttpd-dev, fonts-dejavu-core")
    set(CPACK_SOURCE_GENERATOR "")
    include(CPack)
endif()
