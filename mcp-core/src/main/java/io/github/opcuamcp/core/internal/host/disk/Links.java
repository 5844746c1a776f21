package io.github.opcuamcp.core.internal.host.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Tells links from what only looks like one. */
public final class Links {
  private Links() {}

  /** False for a path that is missing or closed to us, which leads nowhere. */
  public static boolean isLink(Path path) {
    BasicFileAttributes itself;
    try {
      itself = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      return false;
    }
    try {
      return itself.isSymbolicLink()
          || (itself.isOther()
              && leadsElsewhere(itself, Files.readAttributes(path, BasicFileAttributes.class)));
    } catch (IOException e) {
      return true;
    }
  }

  /**
   * To Java a Windows junction and a OneDrive folder are both "other". Only the junction becomes
   * something else when it is followed.
   */
  static boolean leadsElsewhere(BasicFileAttributes itself, BasicFileAttributes followed) {
    return !followed.isOther() || !itself.creationTime().equals(followed.creationTime());
  }
}
