#include "cli/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

// NOLINTBEGIN(concurrency-mt-unsafe): there is only one thread yet
namespace mipfs {

void prepare_process() {
  // If a standard stream is closed, the next file to be opened would receive what is printed.
  int fd = 0;
  while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
  }
  close(fd);

  // A limit on file sizes should fail a write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  // libzip converts each entry's time, which mipfs never uses, and without TZ each costs a stat.
  setenv("TZ", "UTC0", 1);

  // Request buffers come and go all the time, and should not be mapped and faulted in anew. Large entries
  // should be, so that their memory goes back to the system when the cache drops them.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

}  // namespace mipfs
// NOLINTEND(concurrency-mt-unsafe)
