# The .deb that `make package` builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Headwater authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "world baker that puts water first")
set(CPACK_PACKAGE_DESCRIPTION "Headwater solves rivers as data, carves them into terrain, meshes their water
and verifies the result. This package holds the program, the C and C++
libraries, the examples and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
# Only a user of the static C++ libraries needs these.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS cmake libdeflate-dev libfmt-dev libgdal-dev libhwy-dev
       libmeshoptimizer-dev libopenexr-dev libtbb-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev pkg-config
       zlib1g-dev)
install(FILES LICENSE TYPE DOC RENAME copyright)
include(CPack)
