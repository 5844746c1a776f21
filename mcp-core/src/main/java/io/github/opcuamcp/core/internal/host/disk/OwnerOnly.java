package io.github.opcuamcp.core.internal.host.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.*;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Closes a new file or folder to other accounts. On Windows it would inherit its folder's rights.
 */
public final class OwnerOnly {
  private OwnerOnly() {}

  /** A folder that exists keeps the rights that an operator gave it. */
  public static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : restrict(Files.createDirectories(folder));
  }

  public static Path restrict(Path path) {
    boolean folder = Files.isDirectory(path);
    try {
      Set<String> views = path.getFileSystem().supportedFileAttributeViews();
      if (views.contains("posix")) {
        Files.setPosixFilePermissions(
            path, PosixFilePermissions.fromString(folder ? "rwx------" : "rw-------"));
      } else if (views.contains("acl")) {
        AclFileAttributeView acl = Files.getFileAttributeView(path, AclFileAttributeView.class);
        // What an elevated prompt creates belongs to Administrators, and not to its user.
        acl.setAcl(
            Stream.concat(Stream.of(acl.getOwner()), user(path).stream())
                .distinct()
                .map(who -> fullControl(who, folder))
                .toList());
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(OwnerOnly.class)
          .warn("{} cannot be closed to other accounts: {}", path, e.toString());
    }
    return path;
  }

  private static Optional<UserPrincipal> user(Path path) {
    try {
      return Optional.of(
          path.getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(System.getProperty("user.name")));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static AclEntry fullControl(UserPrincipal who, boolean inherited) {
    return AclEntry.newBuilder()
        .setType(AclEntryType.ALLOW)
        .setPrincipal(who)
        .setPermissions(EnumSet.allOf(AclEntryPermission.class))
        .setFlags(
            inherited
                ? Set.of(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                : Set.of())
        .build();
  }
}
