#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <thread>

#include "cache/posix.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/package/project.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

/// The values of each line `key=value` in a unit.
Words values_of(const std::string& unit, const std::string& key) {
  Words values;
  for (const std::string& line : split(unit, '\n')) {
    if (line.starts_with(key + "=")) values.push_back(line.substr(key.size() + 1));
  }
  return values;
}

/// Plays the service manager for `mipfs@.service`: it runs the unit's command and hears its notifications.
class Service : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_FUSE();
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    socket_path.native().copy(address.sun_path, sizeof address.sun_path - 1);
    ASSERT_EQ(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }

  /// `conf` is the text of the instance's file.
  Process start(const std::string& instance, const std::string& conf) {
    heard.clear();
    Words settings = split(values_of(unit, "Environment").at(0), ' ');
    std::ranges::copy(split(conf, '\n'), std::back_inserter(settings));
    std::map<std::string, std::string> variables;
    for (std::string& setting : settings) {
      if (setting.ends_with("%i")) setting.replace(setting.size() - 2, 2, instance);
      const size_t equals = setting.find('=');
      variables["${" + setting.substr(0, equals) + "}"] = setting.substr(equals + 1);
    }
    Words command = split(values_of(unit, "ExecStart").at(0), ' ');
    command.front() = mipfs_program();
    for (std::string& word : command) {
      if (word.starts_with('$')) word = variables.at(word);
    }
    ProcessOptions options = box.process_options();
    options.environment.push_back("NOTIFY_SOCKET=" + socket_path.native());
    return Process(command, options);
  }

  bool has_heard(std::string_view words) {
    std::array<char, 4096> message{};
    for (ssize_t size = 0; (size = recv(listener.get(), message.data(), message.size(), MSG_DONTWAIT)) > 0;) {
      heard.append(message.data(), static_cast<size_t>(size)).append("\n");
    }
    return heard.find(words) != std::string::npos;
  }

  bool becomes_ready(const Process& service) {
    eventually([&] { return has_heard("READY=1\n") || service.has_ended(); });
    return has_heard("READY=1\n");
  }

  Sandbox box{ForzaInstall().files};
  std::string unit = project_text("systemd/mipfs@.service");
  fs::path socket_path = box.path() / "notify";
  Descriptor listener{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  std::string heard;
};

TEST_F(Service, IsReadyWhenTheMountAnswersAndStopsCleanly) {
  fs::create_directory(box.path() / "Games");
  fs::rename(box.source(), box.path() / "Games/Forza Horizon 6");
  Process service = start("forza", project_text("systemd/examples/forza.conf"));
  ASSERT_TRUE(becomes_ready(service)) << service.err();
  EXPECT_EQ(files_below(box.path() / "textures/dds").size(), 7U);
  EXPECT_THAT(heard, HasSubstr("STATUS=Mounted 7 textures"));
  service.signal(SIGTERM);
  EXPECT_EQ(service.wait().exit_code, 0);
  EXPECT_FALSE(is_mounted(box.path() / "textures"));
}

TEST_F(Service, NeedsNoFileAndRecoversFromACrash) {
  for (const int end : {SIGKILL, SIGTERM}) {
    Process service = start("source", "");
    ASSERT_TRUE(becomes_ready(service)) << service.err();
    EXPECT_EQ(files_below(box.path() / "game-textures/source/dds").size(), 8U);
    service.signal(end);
    service.wait();
    EXPECT_EQ(is_mounted(box.path() / "game-textures/source"), end == SIGKILL);
  }
}

TEST_F(Service, IsNeverReadyWithAWrongSource) {
  Process service = start("missing", "");
  EXPECT_EQ(service.wait().exit_code, 1);
  EXPECT_FALSE(has_heard("READY"));
}

TEST_F(Service, AsksForMoreTimeDuringALongScan) {
  Random random(1);
  write_file(box.source() / "many.zip", zip_of_textures(random, {Dxgi::bc1_unorm, 4, 4}, 1000));
  for (int copy = 0; copy < 200; ++copy)
    fs::create_hard_link(box.source() / "many.zip", box.source() / fmt::format("{}.zip", copy));
  Process service = start("source", "");
  // Holding it still for most of the time makes the scan long on any machine.
  while (!has_heard("STATUS=Scanning") && !has_heard("READY") && !service.has_ended()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    hold_still(service);
  }
  EXPECT_THAT(heard,
              ::testing::ContainsRegex("^STATUS=Scanning: [^\n]*\nEXTEND_TIMEOUT_USEC=[1-9][0-9]{7,}\n"));
}

TEST(Units, PassSystemdsOwnCheck) {
  SKIP_WITHOUT_PROGRAM("systemd-analyze");
  // The program has to exist, and this one is not installed.
  std::string unit = project_text("systemd/mipfs@.service");
  const std::string start = "ExecStart=mipfs ";
  unit.replace(unit.find(start), start.size(), "ExecStart=\"" + mipfs_program() + "\" ");
  const TempFolder folder;
  write_file(folder / "mipfs@forza.service", bytes_of(unit));

  const fs::path examples = project_root() / "systemd/examples";
  for (const auto& [manager, path] : {std::pair("--user", folder / "mipfs@forza.service"),
                                      std::pair("--system", examples / "mnt-textures.mount"),
                                      std::pair("--system", examples / "mnt-textures.automount")}) {
    const Outcome verified =
        run({"systemd-analyze", manager, "verify", "--man=no", "--recursive-errors=no", path},
            {{"XDG_RUNTIME_DIR=" + folder.path().native()}});
    EXPECT_EQ(verified.exit_code, 0) << path << verified.err;
    EXPECT_THAT(verified.err, ::testing::Not(HasSubstr(path.filename())));
  }
}

TEST(Units, MountTakesTheExamplesAndGenericOptions) {
  SKIP_WITHOUT_FUSE();
  if (geteuid() != 0 || run({"unshare", "-m", "true"}).exit_code != 0) GTEST_SKIP() << "this needs root";
  const Sandbox box(ForzaInstall().files);
  fs::create_directory(box.mount_point());
  fs::create_directory(box.path() / "bin");
  fs::create_symlink(mipfs_program(), box.path() / "bin/mipfs");

  const std::string unit = project_text("systemd/examples/mnt-textures.mount");
  const Words fstab = split(split(project_text("systemd/examples/fstab"), '\n').back(), ' ');
  for (const auto& [type, options] : std::vector<std::pair<std::string, std::string>>{
           {values_of(unit, "Type").at(0), values_of(unit, "Options").at(0)},
           {fstab.at(2), fstab.at(3)},
           {"fuse.mipfs", "defaults,rw,noatime,nodev,nosuid,exec,noauto,user,_netdev,tiers=best"}}) {
    // mount(8) finds mipfs only in the system's folders, so a private namespace puts it there.
    const Outcome outcome = run({"unshare", "-m", "sh", "-ec",
                                 R"(mount -n --bind bin /usr/local/sbin
                                    mount -n -t "$0" -o "$1,index_dir=$PWD/index" "$PWD/source" "$PWD/mount"
                                    trap 'umount -n mount' EXIT
                                    findmnt -no FSTYPE,OPTIONS mount; wc -c mount/dds/media/loose.dds)",
                                 type, options},
                                box.process_options());
    EXPECT_EQ(outcome.exit_code, 0) << options << outcome.err;
    EXPECT_THAT(outcome.out,
                ::testing::AllOf(HasSubstr("fuse.mipfs ro,nosuid,nodev,noexec"), HasSubstr("452 mount/")));
  }
}

}  // namespace
}  // namespace mipfs::testing
