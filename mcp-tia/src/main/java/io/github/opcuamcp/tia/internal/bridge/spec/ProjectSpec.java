package io.github.opcuamcp.tia.internal.bridge.spec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A project spec. These records are the only source of its JSON Schema. */
public record ProjectSpec(
    @Doc("The TIA Portal project.") Project project,
    @Doc("Programming conventions.") @Default("{}") Conventions conventions,
    @Doc("Stations. Tags and blocks go to the first CPU.") @Size(min = 1) List<Device> devices,
    @Doc("The main subnet, and every device's address.") Optional<Network> network,
    @Doc("Further subnets.") @Default("[]") List<Subnet> subnets,
    @Doc("PLC data types (UDTs), each before its users.") @Default("[]") List<UserType> dataTypes,
    @Doc("Tag tables. If absent, the tags imply them.") @Default("[]") List<TagTable> tagTables,
    @Doc("PLC tags.") @Default("[]") List<PlcTag> tags,
    @Doc("Program blocks.") @Default("[]") List<Block> blocks,
    @Doc("The ISA-88 equipment hierarchy.") @Default("[]") List<FunctionalUnit> functionalUnits,
    @Doc("Library types to reuse.") Optional<Reuse> reuse,
    @Doc("The operator interface.") Optional<Hmi> hmi,
    @Doc("Functional safety.") Optional<Safety> safety,
    @Doc("Project languages.")
        @Default("[]")
        @Constraint(pattern = "^[a-z]{2}(-[A-Z]{2})?$", example = "en-US", unique = true)
        List<String> languages,
    @Doc("How the result is to be checked.") Optional<Verification> verification,
    @Doc("Where a person may later download it.") Optional<Deployment> deployment,
    @Doc("True if no person supervises the build.") @Default("false") boolean autonomous) {
  static final String TYPE_ID = "^OrderNumber:.+/V[0-9]+\\.[0-9]+$";
  static final String TYPE_ID_EXAMPLE = "OrderNumber:6ES7 214-1AG40-0XB0/V4.5";
  static final String LIBRARY_TYPE = "^[A-Za-z_][A-Za-z0-9_]*@[0-9]+\\.[0-9]+$";
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
  static final String IPV4 = "^(" + OCTET + "\\.){3}" + OCTET + "$";
  static final String CIDR = "^(" + OCTET + "\\.){3}" + OCTET + "/(3[0-2]|[12]?[0-9])$";

  /** The slot number that asks TIA Portal for the next free one. */
  public static final int NEXT_FREE_SLOT = 65535;

  public enum Language {
    LAD,
    FBD,
    SCL,
    STL,
    GRAPH
  }

  public enum Role {
    @JsonName("cpu")
    CPU,
    @JsonName("io-device")
    IO_DEVICE,
    @JsonName("hmi")
    HMI,
    @JsonName("drive")
    DRIVE
  }

  public enum Family {
    @JsonName("S7-1200")
    S7_1200,
    @JsonName("S7-1500")
    S7_1500,
    ET200SP,
    ET200MP,
    ET200PRO,
    @JsonName("other")
    OTHER
  }

  public enum OutputType {
    DC,
    @JsonName("relay")
    RELAY
  }

  public enum ModuleKind {
    SM,
    SB,
    CM,
    CP,
    BB
  }

  public enum Purpose {
    IO,
    @JsonName("internal")
    INTERNAL,
    HMI,
    @JsonName("constants")
    CONSTANTS
  }

  public enum BlockKind {
    OB,
    FB,
    FC,
    DB
  }

  @SnakeCase
  public enum Check {
    VALIDATE,
    COMPILE,
    CONSISTENCY,
    SIMULATE
  }

  public record Project(
      @Doc("Project name.") @Size(min = 1) String name,
      @Doc("Folder on the TIA Portal PC.") Optional<String> directory,
      @Doc("Standards that apply.") @Default("[]") @Constraint(unique = true)
          List<String> standards) {}

  public record Conventions(
      @Doc("Naming scheme.") @Default("plcopen") String namingScheme,
      @Doc("Blocks use optimized access.") @Default("true") boolean optimizedAccess,
      @Doc("Code uses no absolute addresses.") @Default("true") boolean symbolicOnly,
      @Doc("The language for each kind of code.") @Default("{}")
          DefaultLanguages defaultLanguages) {}

  /** A language that is left out breaks no rule, so an S7-1200 spec need not override GRAPH. */
  public record DefaultLanguages(
      @Doc("LAD if left out.") Optional<Language> interlocks,
      @Doc("SCL if left out.") Optional<Language> algorithms,
      @Doc("GRAPH if left out, where the CPU has it.") Optional<Language> sequencers) {}

  public record Device(
      @Doc("Station name.") @Size(min = 1) String name,
      @Doc("Order number and firmware.")
          @Constraint(pattern = TYPE_ID, example = TYPE_ID_EXAMPLE, rule = "R-TYPEID")
          String typeIdentifier,
      @Doc("What the device is.") Optional<Role> role,
      @Doc("Read from a CPU's order number if left out.") Optional<Family> family,
      @Doc("Kind of the on-board outputs.") Optional<OutputType> outputType,
      @Doc("Modules to plug.") @Default("[]") List<PluggedModule> modules,
      @Doc("Name of the PLC within the station.") @Size(min = 1) Optional<String> plcName) {}

  public record PluggedModule(
      @Doc("Order number and firmware.")
          @Constraint(pattern = TYPE_ID, example = TYPE_ID_EXAMPLE, rule = "R-TYPEID")
          String order,
      @Doc("Slot; 65535 is the next free one.")
          @Bounds(min = 0, max = NEXT_FREE_SLOT)
          @Default("65535")
          int slot,
      @Doc("Counted as SM if left out.") Optional<ModuleKind> kind) {}

  public record Network(
      @Doc("The subnet of nodes that name none.") Subnet subnet,
      @Doc("Device addresses.") @Size(min = 1) List<NetworkNode> nodes) {}

  public record Subnet(
      @Doc("Subnet name.") @Size(min = 1) String name,
      @Doc("Address range.") @Constraint(pattern = CIDR, example = "192.168.0.0/24") String cidr,
      @Doc("Subnet type.") @Size(min = 1) @Default("System:Subnet.Ethernet") String type) {}

  public record NetworkNode(
      @Doc("A name from devices.") @Size(min = 1) String device,
      @Doc("IPv4 address.") @Constraint(pattern = IPV4, example = "192.168.0.1") String ip,
      @Doc("Subnet name; network.subnet if left out.") @Size(min = 1) Optional<String> subnet,
      @Doc("This CPU controls the subnet's IO system.") @Default("false") boolean createIoSystem) {}

  public record UserType(
      @Doc("Type name.") @Size(min = 1) String name,
      @Doc("Members, in order.") @Default("[]") List<TypeMember> members) {}

  public record TypeMember(
      @Doc("Member name.") @Size(min = 1) String name,
      @Doc("Such as Bool or Array[0..9] of Int.") @Size(min = 1) String dataType,
      @Doc("Comment.") Optional<String> comment) {}

  public record TagTable(
      @Doc("Table name.") @Size(min = 1) String name,
      @Doc("What the table holds.") Optional<Purpose> purpose) {}

  public record PlcTag(
      @Doc("Tag table.") @Size(min = 1) String table,
      @Doc("Tag name.") @Size(min = 1) String name,
      @Doc("Such as Bool.") @Size(min = 1) String dataType,
      @Doc("Such as %I0.0.") Optional<String> address,
      @Doc("Engineering unit.") Optional<String> unit,
      @Doc("Keeps its value without power.") @Default("false") boolean retentive) {}

  public record Block(
      @Doc("Block name.") @Size(min = 1) String name,
      @Doc("Kind of block.") BlockKind kind,
      @Doc("Programming language.") Language language,
      @Doc("Optimized access; the convention if left out.") Optional<Boolean> optimized) {}

  public record FunctionalUnit(
      @Doc("Unit name.") @Size(min = 1) String unit,
      @Doc("Its equipment modules.") @Default("[]") List<EquipmentModule> equipmentModules) {}

  public record EquipmentModule(
      @Doc("Module name.") @Size(min = 1) String name,
      @Doc("Its control modules.") @Default("[]") List<ControlModule> controlModules) {}

  public record ControlModule(
      @Doc("Module name.") @Size(min = 1) String name,
      @Doc("The FB that it is an instance of, with its version.")
          @Constraint(pattern = LIBRARY_TYPE, example = "Motor@1.0")
          Optional<String> libraryType,
      @Doc("Name of the instance DB to create.") @Size(min = 1) Optional<String> instanceDb) {}

  public record Reuse(
      @Doc("Library name.") Optional<String> library,
      @Doc("Types with their versions.")
          @Default("[]")
          @Constraint(pattern = LIBRARY_TYPE, example = "Motor@1.0", unique = true)
          List<String> types) {}

  public record Hmi(
      @Doc("Screen names.") @Default("[]") List<String> screens,
      @Doc("Faceplate names.") @Default("[]") List<String> faceplates,
      @Doc("Alarm classes.") @Default("[]") List<AlarmClass> alarmClasses) {}

  public record AlarmClass(
      @Doc("Class name.") @Size(min = 1) String name,
      @Doc("Its alarms need acknowledgement.") Optional<Boolean> ack) {}

  public record Safety(
      @Doc("The project has safety functions.") boolean required,
      @Doc("Safety integrity level.") Optional<String> sil,
      @Doc("Number of F-runtime groups.")
          @Bounds(min = 0)
          @Constraint(maximum = 2, rule = "R-SAFETY-FGROUPS")
          Optional<Integer> fRuntimeGroups) {}

  public record Verification(
      @Doc("Checks, in order.") @Default("[]") @Constraint(unique = true) List<Check> ladder,
      @Doc("Test cases.") @Default("[]") List<TestCase> tests) {}

  public record TestCase(
      @Doc("Values to set.") ObjectNode stimulus, @Doc("Values to expect.") ObjectNode expect) {}

  public record Deployment(
      @Doc("A download needs a person's yes, whatever this says.") @Default("true")
          boolean approvalRequired,
      @Doc("The connection to the CPU.") Optional<DownloadTarget> target) {}

  public record DownloadTarget(
      @Doc("Such as PN/IE.") Optional<String> connectionMode,
      @Doc("The PC's network adapter.") Optional<String> pcInterfaceName,
      @Doc("The CPU's interface, such as 1 X1.") Optional<String> targetInterfaceName) {}

  /** The device that gets the tags and blocks: the first CPU by role, else by order number. */
  public Optional<Device> plcDevice() {
    return devices.stream()
        .filter(device -> device.role().equals(Optional.of(Role.CPU)))
        .findFirst()
        .or(() -> devices.stream().filter(Hardware::isCpu).findFirst());
  }

  /** TIA Portal compares names without regard to case. */
  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Every subnet once, by {@link #key}, the network's first. */
  Map<String, Subnet> subnetsByKey() {
    Map<String, Subnet> all = new LinkedHashMap<>();
    Stream.concat(network.map(Network::subnet).stream(), subnets.stream())
        .forEach(subnet -> all.putIfAbsent(key(subnet.name()), subnet));
    return all;
  }

  Map<String, Device> devicesByKey() {
    Map<String, Device> all = new LinkedHashMap<>();
    devices.forEach(device -> all.putIfAbsent(key(device.name()), device));
    return all;
  }

  /** Every control module, by its JSON path. */
  Map<String, ControlModule> controlModules() {
    Map<String, ControlModule> all = new LinkedHashMap<>();
    for (int u = 0; u < functionalUnits.size(); u++) {
      List<EquipmentModule> equipment = functionalUnits.get(u).equipmentModules();
      for (int e = 0; e < equipment.size(); e++) {
        List<ControlModule> controls = equipment.get(e).controlModules();
        for (int c = 0; c < controls.size(); c++) {
          all.put(
              "$.functionalUnits[" + u + "].equipmentModules[" + e + "].controlModules[" + c + "]",
              controls.get(c));
        }
      }
    }
    return all;
  }
}
