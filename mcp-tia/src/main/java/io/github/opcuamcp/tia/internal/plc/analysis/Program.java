package io.github.opcuamcp.tia.internal.plc.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Statement.*;
import io.github.opcuamcp.tia.internal.plc.source.Sources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The blocks, types and tags of one PLC, and what their names refer to. For one thread. */
public final class Program {
  /** A file that could not be read. */
  public record Skipped(String path, String reason) {}

  /** The rest of a path, as the FB that it leads into names it. */
  record Inside(Block block, List<String> path) {}

  /**
   * How far the declarations follow a path.
   *
   * @param path spelled as it is declared, as far as it is
   * @param member the last one that was found
   * @param complete true if the whole path is declared
   * @param refuted true if the declarations show that there is no such member
   * @param choices the names that there are where it was refuted
   * @param overlaid true if it shares its memory with another member, by AT
   */
  public record Declared(
      List<String> path,
      @Nullable Member member,
      boolean complete,
      boolean refuted,
      List<String> choices,
      boolean overlaid) {}

  private final List<Block> all;
  private final List<Skipped> skipped;
  private final Map<String, Block> blocks = new LinkedHashMap<>();
  private final Map<String, Block> types = new HashMap<>();
  private final Map<String, Member> tags = new LinkedHashMap<>();
  private final Map<String, Bits> bitsOfTag = new HashMap<>();
  private final Map<Bits, Member> tagAt = new HashMap<>();
  private final IdentityHashMap<List<Member>, Map<String, Member>> byName = new IdentityHashMap<>();
  private final Set<String> duplicates = new LinkedHashSet<>();
  private final Set<String> unsized = new HashSet<>();

  public Program(List<Block> all, List<Skipped> skipped) {
    this.all = all;
    this.skipped = skipped;
    for (Block block : all) {
      if ((block.hasCode() || block.kind().endsWith("DB") || block.kind().equals("UDT"))
          && (block.kind().equals("UDT") ? types : blocks)
                  .putIfAbsent(Names.key(block.name()), block)
              != null) {
        duplicates.add(
            "Several files hold "
                + block.kind()
                + " "
                + Names.quoted(block.name())
                + ". Give the folder of one PLC.");
      }
    }
    var sizes = new Sizes(types);
    for (Block block : all) {
      if (block.kind().equals("TagTable") || block.kind().equals("tag")) {
        block.members().forEach(tag -> addTag(tag, sizes));
      }
    }
  }

  private void addTag(Member tag, Sizes sizes) {
    Member other = tags.putIfAbsent(Names.key(tag.name()), tag);
    if (other != null) {
      duplicates.add("Several tag tables hold the same names. Give the folder of one PLC.");
    } else if (tag.section().equals("Tag")) {
      // A structure, or a value of 64 bits, has the address of its first bit.
      long size = tag.value().contains(".") && !tag.type().isEmpty() ? sizes.of(tag) : 0;
      if (size == Sizes.UNKNOWN) {
        unsized.add(Names.key(tag.name()));
      }
      Bits.of(tag.value())
          .map(bits -> size == 0 ? bits : bits.withSize(size == Sizes.UNKNOWN ? 16 : size))
          .ifPresent(
              bits -> {
                bitsOfTag.put(Names.key(tag.name()), bits);
                tagAt.putIfAbsent(bits, tag);
              });
    }
  }

  List<Block> all() {
    return all;
  }

  public List<Skipped> skipped() {
    return skipped;
  }

  /** Code and data blocks, each name once. */
  Collection<Block> blocks() {
    return blocks.values();
  }

  public @Nullable Block block(String name) {
    return blocks.get(Names.key(name));
  }

  public @Nullable Member tag(String name) {
    return tags.get(Names.key(name));
  }

  /** The bits of an address or a tag; null for any other name. */
  @Nullable Bits bits(String root) {
    Bits bits = bitsOfTag.get(Names.key(root));
    return bits != null ? bits : Bits.of(root).orElse(null);
  }

  /** True for a tag whose type is not in the files, so that only its first word is known. */
  boolean isUnsized(String root) {
    return !unsized.isEmpty() && unsized.contains(Names.key(root));
  }

  /** An address by the name of its tag, if it has one. */
  private String named(String root) {
    Member tag = Bits.of(root).map(tagAt::get).orElse(null);
    return tag == null ? root : tag.name();
  }

  /** The path of a global operand, with an address by the name of its tag. */
  public List<String> global(Ref operand) {
    return Names.isAbsolute(operand.root())
        ? Names.concat(
            List.of(named(operand.root())), operand.path().subList(1, operand.path().size()))
        : operand.path();
  }

  /** What was not understood, or is not in the files, but for missing blocks. */
  public List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    for (Block block : all) {
      block
          .gaps()
          .forEach(
              gap ->
                  gaps.add(
                      gap.startsWith("\"")
                          ? gap
                          : Names.quoted(block.name()) + " in " + block.file() + ", " + gap + "."));
    }
    return gaps;
  }

  public List<String> duplicates() {
    return List.copyOf(duplicates);
  }

  public @Nullable Member member(Block block, String name) {
    return member(
        block.members(),
        block.kind().equals("FC")
                && name.equalsIgnoreCase(block.name())
                && member(block.members(), name) == null
            ? Block.RETURN_VALUE
            : name);
  }

  private @Nullable Member member(List<Member> members, String name) {
    return byName
        .computeIfAbsent(
            members,
            list -> {
              Map<String, Member> index = new HashMap<>();
              list.forEach(member -> index.putIfAbsent(Names.key(member.name()), member));
              return index;
            })
        .get(Names.key(name));
  }

  private @Nullable Block type(String name) {
    Block type = types.get(Names.key(name));
    return type != null ? type : block(name);
  }

  /** Of a global path. */
  public Declared declared(List<String> path) {
    return follow(null, path, inside -> {});
  }

  /** Of a path that starts with a name of that block. */
  public Declared declared(Block block, List<String> path) {
    return follow(block, path, inside -> {});
  }

  /** Follows a local path of {@code owner}, or else a global one, through types and instances. */
  Declared follow(@Nullable Block owner, List<String> path, Consumer<Inside> entered) {
    List<String> spelled = new ArrayList<>(path);
    Block scope = owner;
    Member member = null;
    if (owner == null) {
      scope = block(path.get(0));
      member = scope == null ? tag(path.get(0)) : null;
      if (scope == null && member == null) {
        return new Declared(spelled, null, false, false, List.of(), false);
      }
      spelled.set(0, scope != null ? scope.name() : requireNonNull(member).name());
      Block instanceOf = scope == null ? null : type(scope.property(Block.INSTANCE_OF));
      scope = instanceOf != null ? instanceOf : scope;
    }
    boolean overlaid = false;
    for (int i = owner == null ? 1 : 0; i < path.size(); i++) {
      String part = path.get(i);
      if (Names.isIndex(part) || Names.isAbsolute(part) || part.equals("^")) {
        continue;
      }
      scope = member != null ? type(member.elementType()) : scope;
      if (scope != null && scope.hasCode()) {
        entered.accept(new Inside(scope, path.subList(i, path.size())));
      }
      List<Member> members = scope != null ? scope.members() : requireNonNull(member).children();
      Member next = member(members, part);
      if (next == null) {
        boolean known =
            (!members.isEmpty() && (scope == null || !scope.kind().equals("InstanceDB")))
                || (member != null && member.type().equals("Bool"));
        return new Declared(
            spelled, member, false, known, members.stream().map(Member::name).toList(), overlaid);
      }
      overlaid |= isOverlaid(members, next);
      spelled.set(i, next.name());
      member = next;
    }
    return new Declared(spelled, member, true, false, List.of(), overlaid);
  }

  /** A source names the member that an overlay views. In SimaticML it is the one before. */
  static boolean isOverlaid(List<Member> members, Member member) {
    for (int i = 0; i < members.size(); i++) {
      String viewed = members.get(i).settings().get("At");
      if (viewed != null
          && (members.get(i).name().equals(member.name())
              || (viewed.equals("true") && i > 0
                      ? members.get(i - 1).name()
                      : CharMatcher.anyOf("#\"").removeFrom(viewed))
                  .equalsIgnoreCase(member.name()))) {
        return true;
      }
    }
    return false;
  }

  /** What a person typed, with or without quotes. A name may hold blanks and dots. */
  public Ref symbol(String typed) {
    String text = typed.strip();
    if (text.indexOf('"') < 0) {
      for (int end = text.length(); end > 0; end = text.lastIndexOf('.', end - 1)) {
        if (block(text.substring(0, end)) != null || tag(text.substring(0, end)) != null) {
          text = Names.quoted(text.substring(0, end)) + text.substring(end);
          break;
        }
      }
    }
    String spelled = text;
    return Sources.operand(spelled)
        .orElseGet(
            () ->
                new Ref(
                    spelled.startsWith("#"),
                    Splitter.on('.').splitToList(spelled.replaceAll("^#|\"", "")),
                    spelled,
                    0));
  }

  /** Up to five declared names that are spelled nearly like the symbol, or contain it. */
  public List<String> nearest(Ref symbol) {
    Declared declared = declared(symbol.path());
    Set<String> names = new LinkedHashSet<>(declared.choices());
    String sought = symbol.root();
    if (declared.refuted()) {
      sought = symbol.path().get(symbol.path().size() - 1);
    } else {
      tags.values().forEach(tag -> names.add(tag.name()));
      for (Block block : all) {
        names.add(block.name());
        if (symbol.local() && block.hasCode()) {
          block.members().forEach(member -> names.add(member.name()));
        }
      }
    }
    Set<String> nearest = new LinkedHashSet<>();
    for (int i = 0; i < 3; i++) {
      Spelling.nearest(sought, names).ifPresent(nearest::add);
      names.removeAll(nearest);
    }
    String part = Names.key(sought);
    names.stream()
        .filter(name -> Names.key(name).contains(part))
        .limit(5L - nearest.size())
        .forEach(nearest::add);
    return List.copyOf(nearest);
  }
}
