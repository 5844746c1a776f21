package io.github.opcuamcp.gms.internal.system;

import static io.github.opcuamcp.gms.internal.Gms.MODEL;

import io.github.opcuamcp.core.internal.space.model.Member;
import java.util.List;

/** The section Equipment. A plain MachineTool tool is listed with what it has, and a warning. */
final class EquipmentTable {
  static final String TOOLS = "T:Equipment*/Tools";
  static final String ACCESSORIES = "T:Equipment*/G:Accessories";
  static final String ADDITIONAL_SENSORS = "T:Equipment*/G:AdditionalSensor";
  static final String MEMBER_SENSOR = "<G1007|T50>";
  static final String EACH_SENSOR = TOOLS + "/<G1007|G1012|T50|T51>";
  static final String EACH_ACCESSORY = ACCESSORIES + "/<G1018|G1015|G1022>";
  static final String EACH_ADDITIONAL_SENSOR = ADDITIONAL_SENSORS + "/<G2002>";

  private static final Member COUNTED =
      MODEL.all(MODEL.tally("sensors and accessories", 1), MODEL.identity());
  private static final Member BASE_TOOL =
      MODEL.samples("T:Identifier, Name, locationName=Location/Name, Location/PlaceNumber");
  private static final Member NO_MEMBERS = MODEL.constant("sensors", List.of());

  private static final Member LIFE_ENTRY =
      MODEL.all(
          MODEL.tally("tool life entries", 16),
          MODEL.identity(),
          MODEL.fact("dataType", "", Member.Aspect.DATA_TYPE),
          MODEL.group(
              "fields",
              MODEL.samples(
                  """
          value=, T:EngineeringUnits*, Indication*#ToolLifeIndication, IsCountingUp*,
          StartValue, WarningValue, LimitValue""")));

  private static final Member TOOL =
      MODEL.all(
          MODEL.constant("kind", "Tool"),
          MODEL.group(
              "inherited",
              BASE_TOOL,
              MODEL.samples(
                  """
          T:ControlIdentifier1*, ControlIdentifier2, ControlIdentifierInterpretation*#ToolManagement,
          Locked*, Locked*/ReasonForLocking*#ToolLocked, LastUsage, PlannedForOperating""")),
          MODEL.nodeId("locationNodeId", "T:Location"),
          MODEL.nodeId("toolLifeNodeId", "T:ToolLife"),
          MODEL.list("life", "T:ToolLife/<T61>", LIFE_ENTRY),
          MODEL.group(
              "native",
              MODEL.variables(
                  """
          G:Class#EnumStrings, Capabilities#EnumStrings, Alignment#ToolAlignmentState, Axes,
          IsQualifiedStatus#ToolIsQualifiedStatus, AbsoluteProbe, EngineeringUnit,
          MeasuringRange, WorkingRange, Resolution""")),
          NO_MEMBERS,
          MODEL.byType(
              MODEL.when(
                  "G1007",
                  MODEL.at("G:Class*"),
                  MODEL.at("T:ToolLife*", MODEL.warnUnless("has no entry", "<T61>"))),
              MODEL.when(
                  "T50", MODEL.warnUnless("is a plain MachineTool tool, not a GMS sensor"))));

  private static final Member MULTI_TOOL =
      MODEL.all(
          MODEL.constant("kind", "MultiTool"),
          MODEL.group("inherited", BASE_TOOL),
          MODEL.nodeId("locationNodeId", "T:Location"),
          MODEL.constant("toolLifeNodeId", null),
          MODEL.constant("life", List.of()),
          MODEL.group("native", MODEL.variables("G:Alignment#ToolAlignmentState, Axes")),
          MODEL.list("sensors", MEMBER_SENSOR, COUNTED, TOOL));

  static final Member EQUIPMENT =
      MODEL.all(
          MODEL.nodeId("nodeId", "T:Equipment*"),
          MODEL.nodeId("toolsNodeId", TOOLS),
          MODEL.samples(TOOLS + "/0:NodeVersion"),
          MODEL.list(
              "sensors",
              EACH_SENSOR,
              COUNTED,
              MODEL.byType(
                  MODEL.when("G1007", TOOL),
                  MODEL.when("G1012", MULTI_TOOL),
                  MODEL.when("T50", TOOL),
                  MODEL.when(
                      "T51",
                      MULTI_TOOL,
                      MODEL.warnUnless(
                          "is a plain MachineTool multi-tool, not a GMS multisensor")))),
          MODEL.list(
              "accessories",
              EACH_ACCESSORY,
              COUNTED,
              MODEL.byType(
                  accessory("G1018", "RotaryTable", "G:IsIntegrated*, NumberOfAxes*"),
                  accessory("G1015", "SensorExchangeRack", "G:IsAvailable*"),
                  accessory("G1022", "TipExchangeRack", "G:IsAvailable*"))),
          MODEL.list(
              "additionalSensors",
              EACH_ADDITIONAL_SENSOR,
              COUNTED,
              MODEL.samples("reading="),
              MODEL.group(
                  "fields",
                  MODEL.variables("G:Identifier*, Name, Class#EnumStrings, 0:EngineeringUnits*"))),
          MODEL.present("accessoriesPresent", ACCESSORIES),
          MODEL.present("additionalSensorsPresent", ADDITIONAL_SENSORS));

  private EquipmentTable() {}

  private static Member.Case accessory(String type, String kind, String fields) {
    return MODEL.when(
        type,
        MODEL.constant("kind", kind),
        MODEL.nodeId("identificationNodeId", "D:Identification*"),
        MODEL.group(
            "identification",
            MODEL.variables("D:Identification*", "D:Manufacturer*, SerialNumber*")),
        MODEL.group("fields", MODEL.variables(fields)));
  }
}
