// A sweep makes the daemon push files ahead of it, and a push waits for any request on the same file. So
// here other readers keep asking for files just ahead of the sweep, while the daemon is ended.
#include <sys/mount.h>

#include <csignal>

#include "tests/fixtures/forza_install.hpp"
#include "tests/promises/readers.hpp"

namespace mipfs::testing {
namespace {

class Sweep {
 public:
  Sweep(Sandbox& box, const Files& tree, unsigned rivals)
      : box_(box), daemon_(box.mount()), readers_(box, tree) {
    files_below(box / "dds");  // only files that the kernel knows can be pushed
    readers_.start([this](Random& /*random*/) {
      readers_.read(file_at(position_), 0, 4096);
      ++position_;
    });
    for (; rivals > 0; --rivals)
      readers_.start([this](Random& random) { readers_.read(file_at(position_ + random() % 200), 0, 4096); });
  }

  const Process& daemon() const { return daemon_; }

  void wait_for_file(size_t number) const {
    while (position_ < number) std::this_thread::yield();
  }

  /// Sends the signal, or for 0 unmounts from outside. Whether the daemon and all readers then ended.
  bool end_with(int signal) {
    readers_.expect_the_mount_to_end();
    if (signal != 0) {
      daemon_.signal(signal);
    } else {
      EXPECT_EQ(box_.mipfs({"unmount", "--lazy", "mount"}).exit_code, 0);
    }
    const bool ended = eventually([&] { return daemon_.has_ended(); });
    if (!ended) umount2(box_.mount_point().c_str(), MNT_FORCE);  // frees the readers, if this user may
    readers_.stop();
    EXPECT_EQ(daemon_.wait().exit_code, signal == SIGKILL ? 128 + SIGKILL : 0) << daemon_.err();
    return ended;
  }

 private:
  const File& file_at(size_t position) const { return *readers_.files()[position % readers_.files().size()]; }

  Sandbox& box_;
  Process& daemon_;
  std::atomic<size_t> position_ = 0;
  Readers readers_;
};

/// A letter for each thread, as `ps` shows them.
std::string thread_states(pid_t process) {
  std::string states;
  for (const fs::directory_entry& task : fs::directory_iterator(fmt::format("/proc/{}/task", process))) {
    const std::string line = read_text(task.path() / "stat");
    states += line.at(line.rfind(')') + 2);
  }
  return states;
}

/// Stops the daemon again and again, until one of its threads is caught in a wait that no signal ends.
bool stop_while_a_push_waits(const Process& daemon) {
  const auto settled_and_waiting = [&] {
    std::string states;
    eventually(
        [&] { return (states = thread_states(daemon.id())).find_first_not_of("TD") == std::string::npos; });
    return states.find('D') != std::string::npos;
  };
  for (int attempt = 0; attempt < 3000; ++attempt) {
    daemon.signal(SIGSTOP);
    if (settled_and_waiting()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (settled_and_waiting()) return true;
    }
    daemon.signal(SIGCONT);
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return false;
}

class InterruptedSweep : public MountTest {
 protected:
  InterruptedSweep() {
    std::erase_if(tree, [](const File& file) { return !file.first.starts_with("dds/"); });
  }

  void end_many_with(int signal) {
    for (unsigned round = 0; round < rounds; ++round) {
      Sweep sweep(box, tree, round % 4);
      sweep.wait_for_file(10 + random() % 1000);
      ASSERT_TRUE(sweep.end_with(signal)) << "round " << round;
    }
  }

  unsigned rounds = number_from_environment("MIPFS_SWEEP_ROUNDS", 16);
  Random random{1};
  Sandbox box{{{"a.zip", zip_of_textures(random, {Dxgi::bc7_unorm, 16, 16}, 1500, 1500)}}};
  Files tree = right_tree(box.source());
};

TEST_F(InterruptedSweep, SigtermHangsNothing) { end_many_with(SIGTERM); }
TEST_F(InterruptedSweep, SigkillHangsNothing) { end_many_with(SIGKILL); }
TEST_F(InterruptedSweep, AnUnmountHangsNothing) { end_many_with(0); }

TEST_F(InterruptedSweep, SigkillAtTheWorstMomentHangsNothing) {
  for (unsigned round = 0; round < rounds / 8; ++round) {
    Sweep sweep(box, tree, 2);
    const bool caught = stop_while_a_push_waits(sweep.daemon());
    ASSERT_TRUE(sweep.end_with(SIGKILL)) << "round " << round;
    if (!caught) GTEST_SKIP() << "no push was caught waiting";
  }
}

}  // namespace
}  // namespace mipfs::testing
