# What `cmake --install` and `cpack -G DEB` deliver.
include(GNUInstallDirs)

install(TARGETS mipfs)
install(FILES cli/mipfs.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/completions/mipfs.bash RENAME mipfs
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in site-functions only below /usr/local. The prefix is not final until installation.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()]])
install(FILES cli/completions/mipfs.zsh RENAME _mipfs DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")
# Not CMAKE_INSTALL_LIBDIR: systemd does not look in an architecture's folder.
install(FILES systemd/mipfs@.service DESTINATION lib/systemd/user)
install(DIRECTORY systemd/examples docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_CONTACT "The mipfs authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A read-only FUSE file system that shows the textures in a game's archives as
DDS, PNG and EXR files, without unpacking anything.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fuse3) # for fusermount3 and mount.fuse3
include(CPack)
