#include "fs/fuse/exit_guard.hpp"

#include <fcntl.h>
#include <linux/fuse.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "cache/posix.hpp"

namespace mipfs {
namespace {

/// The kernel hands out requests only to a buffer that could hold the largest write.
constexpr size_t request_size = 2 << 20;

/// The signal comes when the main thread ends, whereas the parent changes only with the last thread.
void await_death(pid_t daemon) {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGUSR2);
  siginfo_t got{};
  while (getppid() == daemon) {
    if (sigwaitinfo(&signals, &got) == SIGUSR2 && got.si_pid == daemon) return;
  }
}

void fail_requests(int device, pid_t daemon) {
  // Closing the clones fails the requests that were read from them and not answered.
  const auto kept = static_cast<unsigned>(device);
  close_range(0, kept - 1, 0);
  close_range(kept + 1, ~0U, 0);

  fcntl(device, F_SETFL, O_NONBLOCK);
  Buffer request(request_size);
  for (pollfd waiting{device, POLLIN, 0}; getppid() == daemon; poll(&waiting, 1, 10)) {
    if (read(device, request.data(), request.size()) <= 0) continue;
    const fuse_out_header reply{sizeof reply, -ENOTCONN, load<fuse_in_header>(request.data()).unique};
    [[maybe_unused]] const ssize_t written = write(device, &reply, sizeof reply);
  }
}

pid_t start_guard(int device) {
  const pid_t daemon = getpid();
  // A fork that shares the table of descriptors, so that it can close the daemon's.
  const auto child = static_cast<pid_t>(syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0));
  if (child < 0) throw_errno("cannot start the daemon's guard");
  if (child > 0) return child;
  prctl(PR_SET_NAME, "mipfs-guard");
  await_death(daemon);
  fail_requests(device, daemon);
  _exit(0);
}

}  // namespace

ExitGuard::ExitGuard(int device) : process_(start_guard(device)) {}

ExitGuard::~ExitGuard() {
  kill(process_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

}  // namespace mipfs
