# Writes OUTPUT, which defines index_version() as a digest of the code below ROOT/formats and ROOT/cache.
file(GLOB_RECURSE sources ${ROOT}/formats/*pp ${ROOT}/cache/*pp)
set(digest "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} next)
  string(SHA256 digest "${digest}${next}")
endforeach()
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE ${OUTPUT} "#include \"cache/index_version.hpp\"\nuint64_t mipfs::index_version() { return 0x${digest}; }\n")
