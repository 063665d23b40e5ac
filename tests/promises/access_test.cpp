#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "cache/listing.hpp"
#include "cache/posix.hpp"
#include "tests/promises/checks.hpp"

namespace mipfs::testing {
namespace {

class Access : public MountTest {
 protected:
  Sandbox box{mixed_install()};
};

TEST_F(Access, NoOptionLoosensTheMountsFlags) {
  box.mount({"-o", "rw,suid,dev,exec"});
  struct statvfs volume{};
  ASSERT_EQ(statvfs(box.mount_point().c_str(), &volume), 0);
  constexpr unsigned long flags = ST_RDONLY | ST_NOSUID | ST_NODEV | ST_NOEXEC;
  EXPECT_EQ(volume.f_flag & flags, flags);
}

TEST_F(Access, AnotherUserCanReadNeitherTheMountNorTheIndex) {
  const auto as_nobody = [](const char* program, const fs::path& path) {
    return run({"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", program, path});
  };
  fs::permissions(box.path(), fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
  if (as_nobody("ls", box.path()).exit_code != 0) GTEST_SKIP() << "this user cannot act as another";
  box.launch_with({"sh", "-c", R"(umask 0 && exec "$0" "$@")"});
  box.mount();
  // What the kernel has cached must not leak either.
  read_file(box / "dds/dds/wall.dds");
  for (const fs::path& path : {box.mount_point(), box / "dds/dds/wall.dds",
                               box.index_folder() / files_below(box.index_folder()).at(0)}) {
    EXPECT_THAT(as_nobody("cat", path).err, ::testing::HasSubstr("Permission denied")) << path;
  }
}

TEST_F(Access, EveryWriteFailsWithErofsAndTheSourceStaysAsItWas) {
  const uint64_t source_before = list_source(box.source()).digest();
  box.mount();
  for (const fs::path& file :
       {box / "catalog.tsv", box / "dds/dds/wall.dds", box / "mips/dds/wall/mip00.dds",
        box / "png/dds/wall.png", box / "exr/dds/sky/day/layer000.exr", box / "thumbs/dds/wall.png"}) {
    SCOPED_TRACE(file);
    const char* old = file.c_str();
    const std::string added = file.native() + ".new";
    const auto error_of = [](int result) { return result < 0 ? errno : 0; };
    EXPECT_THAT((std::array{
                    error_of(open(old, O_WRONLY | O_CLOEXEC)),
                    error_of(open(old, O_RDONLY | O_TRUNC | O_CLOEXEC)),
                    error_of(truncate(old, 0)),
                    error_of(unlink(old)),
                    error_of(chmod(old, 0600)),
                    error_of(chown(old, getuid(), getgid())),
                    error_of(utimensat(AT_FDCWD, old, nullptr, 0)),
                    error_of(setxattr(old, "user.note", "", 0, 0)),
                    error_of(rename(old, added.c_str())),
                    error_of(link(old, added.c_str())),
                    error_of(symlink(old, added.c_str())),
                    error_of(creat(added.c_str(), 0600)),
                    error_of(mkdir(added.c_str(), 0700)),
                    error_of(mkfifo(added.c_str(), 0600)),
                    error_of(rmdir((box / "dds/dds").c_str())),
                }),
                ::testing::Each(EROFS));
  }
  EXPECT_TRUE(shows(box.mount_point(), right_tree(box.source())));
  box.unmount();
  EXPECT_EQ(list_source(box.source()).digest(), source_before);
}

}  // namespace
}  // namespace mipfs::testing
