// The tree never changes, so the kernel may cache all that it is told, for as long as it likes.
#include "fs/fuse/operations.hpp"

#include <climits>

namespace mipfs {
namespace {

constexpr double forever = 10.0 * 365 * 24 * 60 * 60;
constexpr uint64_t block_size = 4096;

Server& server_at(void* user_data) { return **static_cast<Server**>(user_data); }

/// The one place where exceptions become errno. `answer` replies last of all, or throws.
template <typename Answer>
void serve(fuse_req_t request, fuse_ino_t inode, const Answer& answer) {
  Server& server = server_at(fuse_req_userdata(request));
  try {
    answer(server, Node::from_inode(inode));
  } catch (const std::exception&) {
    fuse_reply_err(request, server.errors.report(Node::from_inode(inode)));
  }
}

struct stat status_of(const Server& server, Node node) {
  const Attributes attributes = server.tree.attributes(node);
  struct stat status{};
  status.st_ino = node.inode();
  // The mount is read-only whatever these say, and this way copies can be edited and removed.
  status.st_mode = attributes.is_folder ? S_IFDIR | 0755 : S_IFREG | 0644;
  status.st_nlink = 1;  // on a folder it tells `find` that the count is not kept
  status.st_uid = server.owner;
  status.st_gid = server.group;
  status.st_size = static_cast<off_t>(attributes.size);
  status.st_blocks = static_cast<blkcnt_t>(ceil_div(attributes.size, 512));
  status.st_atim = status.st_mtim = status.st_ctim = attributes.modified;
  return status;
}

fuse_entry_param entry_of(const Server& server, Node node) {
  return {node.inode(), 0, status_of(server, node), forever, forever};
}

void init(void* user_data, fuse_conn_info* connection) {
  // Adaptive readdirplus would send attributes for only the first entries of a long folder, and
  // AUTO_INVAL_DATA would have reads ask for attributes that cannot change.
  connection->want &= ~unsigned{FUSE_CAP_READDIRPLUS_AUTO | FUSE_CAP_AUTO_INVAL_DATA};
  connection->max_background = 64;
  server_at(user_data).on_ready();
}

void lookup(fuse_req_t request, fuse_ino_t parent, const char* name) {
  serve(request, parent, [&](const Server& server, Node folder) {
    const std::optional<Node> found = server.tree.lookup(folder, name);
    // Inode 0 lets the kernel cache that there is no such name.
    const fuse_entry_param entry = found ? entry_of(server, *found) : fuse_entry_param{0, 0, {}, 0, forever};
    fuse_reply_entry(request, &entry);
  });
}

void getattr(fuse_req_t request, fuse_ino_t inode, fuse_file_info* /*file*/) {
  serve(request, inode, [&](const Server& server, Node node) {
    const struct stat status = status_of(server, node);
    fuse_reply_attr(request, &status, forever);
  });
}

/// ENOSYS makes the kernel stop asking, and keep what it has cached of files and folders.
void open(fuse_req_t request, fuse_ino_t /*inode*/, fuse_file_info* /*file*/) {
  fuse_reply_err(request, ENOSYS);
}

void read(fuse_req_t request, fuse_ino_t inode, size_t size, off_t offset, fuse_file_info* /*file*/) {
  serve(request, inode, [&](Server& server, Node file) {
    const auto start = static_cast<uint64_t>(offset);
    server.push_ahead.on_read(file, start, size);
    server.decode_ahead.on_read(file, start, size);
    const SharedBytes bytes = server.files.read(file, start, size, fuse_req_ctx(request)->pid);
    fuse_reply_buf(request, as_chars(bytes), bytes.size());
  });
}

void readdirplus(fuse_req_t request, fuse_ino_t inode, size_t size, off_t offset, fuse_file_info* /*file*/) {
  serve(request, inode, [&](const Server& server, Node folder) {
    Buffer reply(size);
    size_t used = 0;
    std::string name_text;
    const auto add = [&](std::string_view name, const fuse_entry_param& entry, uint64_t resume) {
      name_text = name;
      const size_t needed =
          fuse_add_direntry_plus(request, reinterpret_cast<char*>(reply.data() + used), size - used,
                                 name_text.c_str(), &entry, static_cast<off_t>(resume));
      if (needed > size - used) return false;
      used += needed;
      return true;
    };
    const auto name_only = [](Node node, mode_t type) {
      fuse_entry_param entry{};
      entry.attr.st_ino = node.inode();
      entry.attr.st_mode = type;
      return entry;
    };

    constexpr off_t dots = 2;
    if (offset < 1) add(".", name_only(folder, S_IFDIR), 1);
    if (offset < 2) add("..", name_only(server.tree.parent(folder), S_IFDIR), 2);
    const auto position = static_cast<uint64_t>(std::max(offset, dots) - dots);
    server.tree.list(folder, position, [&](std::string_view name, Node node, uint64_t resume) {
      // A table's size takes a pass over all its rows, which a plain `ls` should not wait for.
      return add(name, node.kind == Node::Kind::table ? name_only(node, S_IFREG) : entry_of(server, node),
                 resume + dots);
    });
    fuse_reply_buf(request, as_chars(reply), used);
  });
}

void statfs(fuse_req_t request, fuse_ino_t inode) {
  serve(request, inode, [&](const Server& server, Node /*node*/) {
    struct statvfs status{};
    status.f_bsize = status.f_frsize = block_size;
    status.f_blocks = ceil_div(server.tree.dds_bytes(), block_size);
    status.f_files = server.tree.install().index().texture_count();
    status.f_namemax = NAME_MAX;
    fuse_reply_statfs(request, &status);
  });
}

}  // namespace

Server::Server(fuse_session* session, const Tree& served, LogLine log, std::function<void()> ready)
    : tree(served),
      on_ready(std::move(ready)),
      owner(getuid()),
      group(getgid()),
      errors(tree, std::move(log)),
      files(tree),
      jobs(std::min(core_count(), 8U)),
      decode_ahead(tree, jobs),
      push_ahead(tree, jobs, [session](Node file, Bytes bytes) {
        fuse_bufvec data{.count = 1, .idx = 0, .off = 0, .buf = {}};
        data.buf[0].size = bytes.size();
        data.buf[0].mem = const_cast<uint8_t*>(bytes.data());
        // It fails for a file that the kernel has not looked up, which is then read by request.
        fuse_lowlevel_notify_store(session, file.inode(), 0, &data, FUSE_BUF_NO_SPLICE);
      }) {}

// There is no getxattr: even answering that there are none makes `ls -l` four times slower.
const fuse_lowlevel_ops& operations() {
  static const fuse_lowlevel_ops all = [] {
    fuse_lowlevel_ops ops{};
    ops.init = init;
    ops.lookup = lookup;
    ops.getattr = getattr;
    ops.open = open;
    ops.opendir = open;
    ops.read = read;
    ops.readdirplus = readdirplus;
    ops.statfs = statfs;
    return ops;
  }();
  return all;
}

}  // namespace mipfs
