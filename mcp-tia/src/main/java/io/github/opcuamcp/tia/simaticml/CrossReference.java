package io.github.opcuamcp.tia.simaticml;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.tia.simaticml.Usage.Access;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who uses what, over many exports. It keeps each file's usages, and not the file. */
final class CrossReference {
  record Reference(
      String symbol,
      @Doc("declare: as a member's type, or an instance DB's FB.") Access access,
      String block,
      @Doc("Empty for a declaration.") List<Integer> networks) {}

  record UnusedTag(String name, String table, String address) {}

  private record Located(String block, Usage usage) {}

  private record Group(String symbol, Access access, String block) {}

  /** The bits from {@code first} to before {@code end} of the inputs, outputs or memory. */
  private record Bits(char area, long first, long end) {
    private static final Pattern ADDRESS =
        Pattern.compile("%([IEQAM])([XBWD]?)([0-9]{1,9})(?:\\.([0-7]))?(?::P)?");

    static Optional<Bits> of(String address) {
      Matcher matcher = ADDRESS.matcher(address.toUpperCase(Locale.ROOT));
      if (!matcher.matches()) {
        return Optional.empty();
      }
      long first =
          8 * Long.parseLong(matcher.group(3))
              + Long.parseLong(requireNonNullElse(matcher.group(4), "0"));
      int width = Map.of("B", 8, "W", 16, "D", 32).getOrDefault(matcher.group(2), 1);
      // E and A are the German mnemonics.
      return Optional.of(
          new Bits(
              matcher.group(1).replace('E', 'I').replace('A', 'Q').charAt(0),
              first,
              first + width));
    }

    boolean overlaps(Bits other) {
      return area == other.area && first < other.end && other.first < end;
    }
  }

  private final List<Located> usages = new ArrayList<>();
  private final List<UnusedTag> tags = new ArrayList<>();
  private final Map<String, String> blockOfInstance = new HashMap<>();
  private final Map<List<String>, String> sectionOfParameter = new HashMap<>();
  private final Set<String> objects = new HashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  void add(SimaticMl export) {
    export.hiddenCode().ifPresent(notes::add);
    export.root().children().stream().filter(Outline::isObject).map(Outline::of).forEach(this::add);
  }

  private void add(Outline object) {
    String name = object.name();
    if (!objects.add(object.kind() + " " + key(name))) {
      notes.add(
          "Several files hold "
              + object.kind()
              + " "
              + Texts.quoted(name)
              + ". Give the folder of one PLC.");
    }
    Optional.ofNullable(object.properties().get("InstanceOfName"))
        .ifPresent(block -> blockOfInstance.put(key(name), block));
    for (Declaration declaration :
        object.kind().equals("tag") ? List.of(Declaration.of(object)) : object.declarations()) {
      if (declaration.noun().equals("tag")) {
        tags.add(new UnusedTag(declaration.name(), name, declaration.fact(Declaration.ADDRESS)));
      } else if (Set.of("InOut", "Output").contains(declaration.name())) {
        declaration
            .children()
            .forEach(
                member ->
                    sectionOfParameter.put(
                        List.of(key(name), key(member.name())), declaration.name()));
      }
    }
    UsageFinder.in(object).forEach(usage -> usages.add(new Located(name, usage)));
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Completes a usage with what other files know: an instance's FB, a parameter's direction. */
  private Usage resolved(Usage usage) {
    String block =
        usage.access() == Access.CALL ? blockOfInstance.get(key(usage.path().get(0))) : null;
    if (block != null) {
      return new Usage(List.of(block), Texts.quoted(block), Access.CALL, usage.network(), "", "");
    }
    String callee = key(blockOfInstance.getOrDefault(key(usage.callee()), usage.callee()));
    String section = usage.access() == Access.READ ? sectionOf(callee, key(usage.pin())) : null;
    return section == null
        ? usage
        : new Usage(
            usage.path(),
            usage.shown(),
            section.equals("InOut") ? Access.READ_WRITE : Access.WRITE,
            usage.network(),
            "",
            "");
  }

  /** A user's block may have the name of an instruction, so its own interface comes first. */
  private @Nullable String sectionOf(String callee, String pin) {
    boolean builtIn = !objects.contains("FB " + callee) && !objects.contains("FC " + callee);
    return builtIn && Instructions.writes(callee, pin)
        ? "InOut"
        : sectionOfParameter.get(List.of(callee, pin));
  }

  /** Sorted by symbol. Local variables are listed only when they are asked for. */
  List<Reference> references(Optional<String> symbol) {
    Predicate<Usage> wanted = symbol.map(this::matching).orElse(usage -> !usage.isLocal());
    Map<Group, Set<Integer>> groups =
        new TreeMap<>(
            Comparator.comparing(Group::symbol)
                .thenComparing(Group::access)
                .thenComparing(Group::block));
    for (Located located : usages) {
      Usage usage = resolved(located.usage());
      if (wanted.test(usage)) {
        groups
            .computeIfAbsent(
                new Group(usage.shown(), usage.access(), located.block()), group -> new TreeSet<>())
            .add(usage.network());
      }
    }
    return groups.entrySet().stream()
        .map(
            entry ->
                new Reference(
                    entry.getKey().symbol(),
                    entry.getKey().access(),
                    entry.getKey().block(),
                    entry.getValue().stream().filter(network -> network > 0).toList()))
        .toList();
  }

  /** The symbol, its members, the structures around it, and whatever shares its address. */
  private Predicate<Usage> matching(String symbol) {
    String wanted = plain(symbol);
    Optional<Bits> bits =
        Bits.of(wanted)
            .or(
                () ->
                    tags.stream()
                        .filter(tag -> plain(tag.name()).equals(wanted))
                        .findFirst()
                        .flatMap(tag -> Bits.of(tag.address())));
    Set<String> aliases =
        tags.stream()
            .filter(tag -> overlap(bits, tag.address()))
            .map(tag -> key(tag.name()))
            .collect(Collectors.toSet());
    return usage -> {
      var path = new StringJoiner(".");
      for (String name : usage.path()) {
        String start = path.add(plain(name)).toString();
        if (start.equals(wanted) || start.equals("#" + wanted)) {
          return true;
        }
      }
      return wanted.startsWith(path + ".")
          || aliases.contains(key(usage.path().get(0)))
          || overlap(bits, usage.path().get(0));
    };
  }

  private static String plain(String symbol) {
    return key(symbol.strip().replaceAll("\"|\\[[^\\[\\]]*]", ""));
  }

  private static boolean overlap(Optional<Bits> bits, String address) {
    return bits.isPresent() && Bits.of(address).filter(bits.get()::overlaps).isPresent();
  }

  /** Tags that no code names, and whose bits no absolute address touches. */
  List<UnusedTag> unusedTags(Optional<String> symbol) {
    Set<String> used =
        usages.stream()
            .map(located -> key(located.usage().path().get(0)))
            .collect(Collectors.toSet());
    List<Bits> touched = used.stream().flatMap(name -> Bits.of(name).stream()).toList();
    return tags.stream()
        .filter(tag -> symbol.isEmpty() || plain(symbol.get()).equals(plain(tag.name())))
        .filter(tag -> !used.contains(key(tag.name())))
        .filter(
            tag ->
                Bits.of(tag.address())
                    .filter(bits -> touched.stream().anyMatch(bits::overlaps))
                    .isEmpty())
        .toList();
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
