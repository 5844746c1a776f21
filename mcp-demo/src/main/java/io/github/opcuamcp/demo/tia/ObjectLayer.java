package io.github.opcuamcp.demo.tia;

import static io.github.opcuamcp.demo.tia.Input.object;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A small part of the Openness object model: project, devices, CPUs, their services and blocks.
 * Like the bridge, it guards nothing.
 */
final class ObjectLayer {
  private static final String ENGINEERING = "Siemens.Engineering.";
  private static final String SECRET_SERVICE =
      ENGINEERING + "HW.Features.PlcMasterSecretConfigurator";
  private static final String SOFTWARE_SERVICE = ENGINEERING + "HW.Features.SoftwareContainer";
  private static final String DOWNLOAD_SERVICE = ENGINEERING + "Download.DownloadProvider";

  /** An object. Its members are added as it is built. */
  private static final class Thing {
    final String type;
    final Map<String, Object> attributes;
    final Map<String, Supplier<List<Thing>>> compositions = new TreeMap<>();
    final Map<String, Function<String, Object>> factories = new TreeMap<>();
    final Map<String, Function<JsonNode, Object>> methods = new TreeMap<>();
    final Map<String, Thing> services = new TreeMap<>();

    Thing(String type, Map<String, Object> attributes) {
      this.type = type;
      this.attributes = attributes;
    }

    Thing(String type, String name) {
      this(type, new TreeMap<>(Map.of("Name", name)));
    }
  }

  private final Portal portal;
  private final List<Thing> handles = new ArrayList<>();

  ObjectLayer(Portal portal) {
    this.portal = portal;
  }

  void addTo(Router router) {
    router
        .on(
            "GET /obj/roots",
            in ->
                Stream.concat(
                        Stream.of(handle(project(), "project")),
                        portal.project().stations().stream()
                            .map(station -> handle(device(station), "device")))
                    .toList())
        .on("GET /obj/{handle}", in -> object("attributes", thing(in).attributes))
        .on(
            "GET /obj/{handle}/info",
            in ->
                object(
                    "type",
                    thing(in).type,
                    "attributes",
                    thing(in).attributes.keySet(),
                    "compositions",
                    thing(in).compositions.keySet(),
                    "methods",
                    thing(in).methods.keySet()))
        .on(
            "GET /obj/{handle}/items/{composition}",
            in ->
                member(thing(in).compositions, in.text("composition")).get().stream()
                    .map(child -> handle(child, "item"))
                    .toList())
        .on(
            "GET /obj/{handle}/creationinfos/{composition}",
            in ->
                thing(in).factories.containsKey(in.text("composition"))
                    ? List.of(object("parameters", List.of("Name")))
                    : List.of())
        .on("GET /obj/{handle}/services", in -> thing(in).services.keySet())
        .on(
            "POST /obj/{handle}/service",
            in -> handle(member(thing(in).services, in.text("type")), "service"))
        .on(
            "POST /obj/{handle}/invoke",
            in ->
                object(
                    "result",
                    member(thing(in).methods, in.text("name")).apply(in.members().path("args"))))
        .on(
            "POST /obj/{handle}/create",
            in ->
                member(thing(in).factories, in.text("composition"))
                    .apply(in.members().at("/parameters/Name").asText("Unnamed")))
        .on("POST /obj/{handle}/attributes", this::setAttributes);
  }

  private Object setAttributes(Input in) {
    Map<String, Object> attributes = thing(in).attributes;
    for (Map.Entry<String, JsonNode> given : in.members().path("attributes").properties()) {
      if (attributes.replace(given.getKey(), given.getValue()) == null) {
        throw Refusal.openness("The object has no attribute " + given.getKey() + ".");
      }
    }
    return object("attributes", attributes);
  }

  private Thing project() {
    Project project = portal.project();
    var thing = new Thing(ENGINEERING + "Project", project.name());
    thing.compositions.put("Devices", () -> project.stations().stream().map(this::device).toList());
    thing.factories.put(
        "Subnets",
        name ->
            handle(
                new Thing(
                    ENGINEERING + "HW.Subnet",
                    project.addSubnet(name, "System:Subnet.Ethernet").name()),
                "item"));
    thing.methods.put("Save", args -> true);
    thing.methods.put("ShowHwEditor", args -> true);
    return thing;
  }

  private Thing device(Station station) {
    var thing = new Thing(ENGINEERING + "HW.Device", station.name());
    thing.compositions.put("DeviceItems", () -> List.of(cpu(station)));
    return thing;
  }

  private Thing cpu(Station station) {
    station.settings().putIfAbsent("Name", station.itemName());
    var thing = new Thing(ENGINEERING + "HW.DeviceItem", station.settings());
    thing.methods.put("Compile", args -> portal.compile(station));
    var secret = new Thing(SECRET_SERVICE, station.itemName());
    secret.methods.put(
        "Protect",
        args -> {
          station.protect(!args.path(0).asText().isEmpty());
          return station.isProtected();
        });
    var software = new Thing(SOFTWARE_SERVICE, station.itemName());
    software.compositions.put(
        "Blocks",
        () ->
            station.program().blocks().all().stream().map(block -> block(station, block)).toList());
    Stream.of(secret, software, new Thing(DOWNLOAD_SERVICE, station.itemName()))
        .forEach(service -> thing.services.put(service.type, service));
    return thing;
  }

  private static Thing block(Station station, Block block) {
    var thing =
        new Thing(
            ENGINEERING + "SW.Blocks." + block.type(),
            new TreeMap<>(Map.of("Name", block.name(), "ProgrammingLanguage", block.language())));
    thing.methods.put("Delete", args -> station.program().blocks().delete(block.name()));
    return thing;
  }

  private Object handle(Thing thing, String role) {
    handles.add(thing);
    return object(
        "handle",
        "h" + handles.size(),
        "role",
        role,
        "type",
        thing.type,
        "name",
        thing.attributes.getOrDefault("Name", ""));
  }

  private Thing thing(Input in) {
    String handle = in.text("handle");
    int number = handle.matches("h\\d{1,9}") ? Integer.parseInt(handle.substring(1)) : 0;
    if (number < 1 || number > handles.size()) {
      throw Refusal.notFound("handle", handle);
    }
    return handles.get(number - 1);
  }

  private static <T> T member(Map<String, T> members, String name) {
    return Optional.ofNullable(members.get(name))
        .orElseThrow(() -> Refusal.openness("The object has no " + name + "."));
  }
}
