package io.github.opcuamcp.gms.internal.system;

import static io.github.opcuamcp.gms.internal.Gms.MODEL;

import io.github.opcuamcp.core.internal.space.model.Member;

/** The section Production. A plain MachineTool job or part is listed with a warning. */
final class ProductionTable {
  static final String PLAN = "T:Production*/ProductionPlan";
  static final String EACH_JOB = PLAN + "/<G1016|T29>";
  static final String PART_COUNTER = "T:Production*/Statistics/PartsProducedInLifetime";

  static final Member BOUNDARY =
      MODEL.all(
          MODEL.constant("completeGmsProductionFacetClaimed", false),
          MODEL.constant(
              "limitation",
              "The GMS Production facet requires GMS_ProductionStatisticsType, which the released specification does not define. Only the inherited statistics are read."));

  private static final String EACH_SET = "T:PartSets/<T34>";
  private static final String EACH_PART = "T:PartsPerRun/<G1017|T56>";
  private static final Member ELEMENT = MODEL.tally("jobs, programs, part sets and parts", 1);
  private static final Member NATIVE_ELEMENT = MODEL.tally("jobs, parts and catalogs", 1);

  private static final Member STATE =
      MODEL.child(
          "state",
          "T:State",
          MODEL.nodeId(),
          MODEL.group(
              "fields",
              MODEL.samples(
                  """
      0:CurrentState*, currentStateId=CurrentState*/Id*, currentStateNumber=CurrentState*/Number,
      LastTransition, lastTransitionId=LastTransition/Id,
      lastTransitionNumber=LastTransition/Number, lastTransitionTime=LastTransition/TransitionTime""")));
  private static final Member MANDATORY_STATE = MODEL.at("T:State*");

  private static final Member PROGRAM =
      MODEL.all(
          MODEL.identity(),
          MODEL.group(
              "fields", MODEL.samples("0:NumberInList*, T:Name*, JobIdentifier, JobNodeId")),
          STATE);

  private static final Member PART_SET =
      MODEL.all(
          ELEMENT,
          MODEL.identity(),
          MODEL.group(
              "fields",
              MODEL.samples(
                  "T:Name, ContainsMixedParts*, PartsPlannedPerRun*, PartsCompletedPerRun*")),
          MODEL.fact("partNodeIds", EACH_PART, Member.Aspect.IDS));

  private static final Member PART =
      MODEL.all(
          ELEMENT,
          NATIVE_ELEMENT,
          MODEL.identity(),
          MODEL.group(
              "inherited",
              MODEL.samples(
                  """
          T:Name*, quality=PartQuality*#PartQuality, irregularity=ProcessIrregularity*#ProcessIrregularity,
          Identifier, CustomerOrderIdentifier""")),
          STATE,
          MODEL.group(
              "native",
              MODEL.variables("G:PartDescription, PartAmendmentStatus, ProductionNumber")),
          catalog("nestIdentifier", "G:NestIdentifier"),
          catalog("operator", "G:Operator"),
          catalog("partCarrierIdentifier", "G:PartCarrierIdentifier"),
          catalog("processingMachineIdentifier", "G:ProcessingMachineIdentifier"),
          catalog("processParameter", "G:ProcessParameter"),
          MODEL.byType(
              MODEL.when("G1017"),
              MODEL.when("T56", MODEL.warnUnless("is a plain MachineTool part, not a GMS part"))));

  private static final Member JOB =
      MODEL.all(
          ELEMENT,
          NATIVE_ELEMENT,
          MODEL.identity(),
          MODEL.group(
              "inherited",
              MODEL.samples(
                  """
          0:NumberInList*, T:Identifier*, RunsCompleted*, RunsPlanned*, runsPlannedIsValid=RunsPlanned*/IsValid*,
          CustomerOrderIdentifier, OrderIdentifier, PartsCompleted, PartsGood""")),
          MODEL.group(
              "native",
              MODEL.variables(
                  "G:BatchIdentifier, Duration, RemainingTime, MeasurementReason#MeasurementReasonEnum")),
          STATE,
          MANDATORY_STATE,
          MODEL.list("programs", "T:ProductionPrograms*/<T59>", ELEMENT, PROGRAM),
          MODEL.at("T:ProductionPrograms", MODEL.warnUnless("has no program", "<T59>")),
          MODEL.list("partSets", EACH_SET, PART_SET),
          MODEL.list("parts", EACH_SET + "/" + EACH_PART, PART),
          MODEL.byType(
              MODEL.when("G1016"),
              MODEL.when("T29", MODEL.warnUnless("is a plain MachineTool job, not a GMS job"))));

  static final Member PRODUCTION =
      MODEL.all(
          MODEL.nodeId("nodeId", "T:Production*"),
          MODEL.nodeId("productionPlanId", PLAN),
          MODEL.samples(PLAN + "/0:NodeVersion"),
          MODEL.child("activeProgram", "T:Production*/ActiveProgram*", PROGRAM, MANDATORY_STATE),
          MODEL.samples(PART_COUNTER),
          BOUNDARY,
          MODEL.list("jobs", EACH_JOB, JOB));

  private ProductionTable() {}

  private static Member catalog(String key, String route) {
    return MODEL.child(
        key,
        route,
        NATIVE_ELEMENT,
        MODEL.nodeId(),
        MODEL.samples("reading=#EnumValues"),
        MODEL.group(
            "fields",
            MODEL.variables("G:CatalogName*, CatalogEntry*, 0:EnumValues*, ValueAsText")));
  }
}
