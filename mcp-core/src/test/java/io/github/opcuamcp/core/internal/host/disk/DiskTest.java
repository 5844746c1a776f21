package io.github.opcuamcp.core.internal.host.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
  private record Entry(
      boolean isDirectory,
      boolean isOther,
      FileTime creationTime,
      FileTime lastModifiedTime,
      FileTime lastAccessTime,
      boolean isRegularFile,
      boolean isSymbolicLink,
      long size,
      Object fileKey)
      implements BasicFileAttributes {
    static Entry of(boolean directory, boolean other, long created) {
      FileTime time = FileTime.fromMillis(created);
      return new Entry(directory, other, time, time, time, false, false, 0, "");
    }
  }

  @Test
  void tellsAJunctionFromACloudFolder() {
    Entry cloud = Entry.of(true, true, 1);
    Entry plain = Entry.of(true, false, 1);
    assertThat(Links.leadsElsewhere(cloud, cloud)).isFalse();
    assertThat(Links.leadsElsewhere(Entry.of(true, true, 1), plain)).as("a junction").isTrue();
    assertThat(Links.leadsElsewhere(Entry.of(false, true, 1), plain))
        .as("one from JDK 26 on")
        .isTrue();
    assertThat(Links.leadsElsewhere(Entry.of(true, true, 2), cloud))
        .as("one to a cloud folder")
        .isTrue();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void closesOnlyANewFolder(@TempDir Path root) throws IOException {
    Path folder = OwnerOnly.createFolder(root.resolve("a/b"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(OwnerOnly.createFolder(folder))))
        .isEqualTo("rwxrwx---");
  }
}
