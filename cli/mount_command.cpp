#include <fcntl.h>
#include <syslog.h>
#include <systemd/sd-daemon.h>

#include <csignal>

#include "cache/safe_text.hpp"
#include "cli/commands.hpp"
#include "cli/mount_point.hpp"
#include "cli/source.hpp"
#include "cli/terminal.hpp"
#include "fs/fuse/session.hpp"

namespace mipfs {
namespace {

/// More than there are cores, since a request may be waiting for the disk or for another's decode.
unsigned default_threads() { return std::clamp(2 * core_count(), 4U, 16U); }

/// A mount must not fail because nobody is listening.
void announce(const std::string& summary) {
  std::puts(summary.c_str());
  std::fflush(stdout);
}

void leave_terminal() {
  setsid();
  if (chdir("/") != 0) throw_errno("/");
  const Descriptor null(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(null.get(), stream);
}

void log_to_syslog(std::string_view line) {
  syslog(LOG_WARNING, "%.*s", static_cast<int>(line.size()), line.data());
}

void serve_in_background(Session& session, const Tree& tree, unsigned threads, const std::string& summary) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot start the daemon");
  const Descriptor ready_out(ends[0]);
  Descriptor ready_in(ends[1]);
  const pid_t child = fork();
  if (child < 0) throw_errno("cannot start the daemon");
  if (child == 0) {
    leave_terminal();
    openlog("mipfs", LOG_PID, LOG_USER);
    session.serve(tree, threads, log_to_syslog,
                  [&] { [[maybe_unused]] const ssize_t written = write(ready_in.get(), "!", 1); });
    return;
  }
  ready_in = {};
  char answer = 0;
  if (TEMP_FAILURE_RETRY(read(ready_out.get(), &answer, 1)) != 1) {
    throw std::runtime_error("the daemon ended before the mount answered");
  }
  announce(summary);
  _exit(0);  // the mount is the daemon's now, and the session's destructor would end it
}

}  // namespace

ExitCode run_mount(const Arguments& arguments) {
  // All that can be refused is refused before the scan, which may be long.
  const Options options = parse_mount_options(arguments.options);
  const std::string source = find_source(arguments.source);
  Session session(source, options.fuse);
  require_fuse_device();
  const std::filesystem::path mount_point = free_mount_point(arguments.target, source);

  const auto install = open_source(source, options.install);
  const Tree tree(*install, options.view);
  const Index& index = install->index();
  const std::string summary = printable(fmt::format(
      "Mounted {} at {}, with {}{}", counted(index.texture_count(), "texture"), mount_point.native(),
      counted(index.problem_count(), "problem"), index.problem_count() > 0 ? " (see problems.tsv)" : ""));

  std::error_code error;
  std::filesystem::create_directories(mount_point, error);
  if (error) throw std::system_error(error, "cannot make the mount point " + mount_point.native());
  std::signal(SIGPIPE, SIG_IGN);
  session.mount(mount_point);

  const unsigned threads = options.threads != 0 ? options.threads : default_threads();
  if (arguments.foreground) {
    session.serve(tree, threads, complain, [&] {
      announce(summary);
      sd_notify(0, ("READY=1\nSTATUS=" + summary).c_str());
    });
  } else {
    serve_in_background(session, tree, threads, summary);
  }
  return ExitCode::success;
}

ExitCode run_unmount(const Arguments& arguments) {
  unmount(arguments.target, arguments.lazy);
  return ExitCode::success;
}

}  // namespace mipfs
