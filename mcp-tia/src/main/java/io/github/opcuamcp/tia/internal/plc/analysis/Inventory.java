package io.github.opcuamcp.tia.internal.plc.analysis;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists a program's blocks by folder. */
public final class Inventory {
  private static final int BLOCKS_PER_ENTRY = 40;

  /** The objects in the files of one folder. */
  public record Folder(
      String folder,
      @Doc("Kind and file; the name too, if it is not the file's.") List<String> blocks) {}

  private Inventory() {}

  public static List<Folder> of(Program program) {
    Map<String, List<String>> folders = new TreeMap<>();
    for (Block block : program.all()) {
      int slash = block.file().lastIndexOf('/');
      String file = block.file().substring(slash + 1);
      boolean named =
          file.startsWith(block.name() + ".") && file.lastIndexOf('.') == block.name().length();
      folders
          .computeIfAbsent(
              slash < 0 ? "." : block.file().substring(0, slash), key -> new ArrayList<>())
          .add(block.kind() + " " + (named ? file : block.name() + " in " + file));
    }
    return folders.entrySet().stream()
        .flatMap(
            folder ->
                Lists.partition(folder.getValue(), BLOCKS_PER_ENTRY).stream()
                    .map(part -> new Folder(folder.getKey(), part)))
        .toList();
  }
}
