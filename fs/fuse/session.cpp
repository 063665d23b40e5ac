#include "fs/fuse/session.hpp"

#include <fcntl.h>
#include <sys/sysmacros.h>

#include <csignal>
#include <cstdarg>

#include "fs/fuse/exit_guard.hpp"
#include "fs/fuse/operations.hpp"

namespace mipfs {
namespace {

/// libfuse's log callback takes no user data.
struct Complaints {
  std::mutex mutex;
  std::string unfinished;  ///< libfuse writes some lines in several pieces
  std::string last;
  LogLine log;
};

Complaints& complaints() {
  static Complaints instance;
  return instance;
}

[[gnu::format(printf, 2, 0)]] void note_complaint(fuse_log_level /*level*/, const char* format,
                                                  va_list arguments) {
  std::array<char, 1024> buffer{};
  std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  Complaints& all = complaints();
  const std::scoped_lock lock(all.mutex);
  if (!all.unfinished.append(buffer.data()).ends_with('\n')) return;
  all.last = std::exchange(all.unfinished, {});
  all.last.pop_back();
  if (all.last.starts_with("fuse: ")) all.last.erase(0, 6);
  if (all.log) all.log(all.last);
}

void send_complaints_to(LogLine log) {
  const std::scoped_lock lock(complaints().mutex);
  complaints().log = std::move(log);
}

/// Interrupts the wait in which libfuse's loop keeps the main thread.
constexpr int wake_signal = SIGUSR1;

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // as under nohup
  return signals;
}

/// Does the housekeeping until a signal comes, and then ends the loop. libfuse's own handlers would end it
/// at once, but a push under way may be waiting for a read that the loop has yet to answer.
void watch(const std::stop_token& loop_ended, fuse_session* session, Server& server, pthread_t loop_thread) {
  const sigset_t signals = stop_signals();
  const timespec second{1, 0};
  while (!loop_ended.stop_requested() && sigtimedwait(&signals, nullptr, &second) < 0)
    server.files.close_idle();
  server.jobs.stop();
  while (!loop_ended.stop_requested()) {
    fuse_session_exit(session);
    pthread_kill(loop_thread, wake_signal);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

/// Of the file system that is on top at `path`. With these flags the kernel asks no daemon.
std::optional<dev_t> device_at(const std::string& path) {
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT, 0, &status) != 0)
    return std::nullopt;
  return makedev(status.stx_dev_major, status.stx_dev_minor);
}

}  // namespace

Session::Session(const std::string& source, const std::vector<std::string>& options) {
  fuse_set_log_func(note_complaint);
  char* joined = nullptr;
  fuse_opt_add_opt_escaped(&joined, ("fsname=" + source).c_str());
  for (const std::string& option : options) fuse_opt_add_opt_escaped(&joined, option.c_str());
  // These come last, so that nothing undoes them.
  fuse_opt_add_opt(&joined, "subtype=mipfs,ro,nosuid,nodev,noexec");
  const std::unique_ptr<char, decltype(&std::free)> owned(joined, std::free);

  fuse_args arguments{};
  for (const char* argument : {"mipfs", "-o", static_cast<const char*>(joined)})
    fuse_opt_add_arg(&arguments, argument);
  session_ = fuse_session_new(&arguments, &operations(), sizeof operations(), static_cast<void*>(&server_));
  fuse_opt_free_args(&arguments);
  if (session_ == nullptr) throw OptionError(complaints().last);
}

Session::~Session() {
  send_complaints_to(nullptr);
  if (!mount_point_.empty()) {
    // libfuse unmounts by path, which after a lazy unmount may have become another mount's. It leaves the
    // path alone if its descriptor has no connection.
    if (device_at(mount_point_) != device_) {
      dup2(Descriptor(open("/dev/fuse", O_RDWR | O_CLOEXEC)).get(), fuse_session_fd(session_));
    }
    fuse_session_unmount(session_);
  }
  fuse_session_destroy(session_);
}

void Session::mount(const std::string& mount_point) {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  if (fuse_session_mount(session_, mount_point.c_str()) != 0) {
    // If fusermount3 refused, it has said why itself.
    const std::string& reason = complaints().last;
    throw std::runtime_error("cannot mount at " + mount_point + (reason.empty() ? "" : ": " + reason));
  }
  mount_point_ = mount_point;
  device_ = device_at(mount_point);
}

void Session::serve(const Tree& tree, unsigned threads, const LogLine& log, std::function<void()> on_ready) {
  send_complaints_to(log);
  const ExitGuard guard(fuse_session_fd(session_));
  Server server(session_, tree, log, std::move(on_ready));
  server_ = &server;

  struct sigaction wake{};
  wake.sa_handler = [](int /*signal*/) {};
  sigaction(wake_signal, &wake, nullptr);
  std::jthread watcher(watch, session_, std::ref(server), pthread_self());

  const std::unique_ptr<fuse_loop_config, decltype(&fuse_loop_cfg_destroy)> config(fuse_loop_cfg_create(),
                                                                                   fuse_loop_cfg_destroy);
  fuse_loop_cfg_set_max_threads(config.get(), threads);
  fuse_loop_cfg_set_clone_fd(config.get(), 1);  // for the guard
  const int result = fuse_session_loop_mt(session_, config.get());
  watcher.request_stop();
  // NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread): the signal is blocked, and the watcher waits for it
  pthread_kill(watcher.native_handle(), SIGTERM);
  watcher.join();
  if (result < 0)
    throw std::system_error(-result, std::generic_category(), "the connection to the kernel failed");
}

}  // namespace mipfs
