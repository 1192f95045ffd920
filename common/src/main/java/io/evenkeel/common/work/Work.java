package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Optional;

/** What a worker needs in order to run any range of one stage of a job. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(FormatWork.class),
  @JsonSubTypes.Type(value = LeasedWork.class, name = "leased"),
  @JsonSubTypes.Type(value = CommandWork.class, name = "command"),
  @JsonSubTypes.Type(value = StripeWork.class, name = "stripe"),
  @JsonSubTypes.Type(value = SegmentWork.class, name = "segment"),
  @JsonSubTypes.Type(value = SumWork.class, name = "sum"),
  @JsonSubTypes.Type(value = SiftWork.class, name = "sift"),
  @JsonSubTypes.Type(value = GramWork.class, name = "gram"),
  @JsonSubTypes.Type(value = GramSumWork.class, name = "gram-sum"),
  @JsonSubTypes.Type(value = SparseWork.class, name = "sparse"),
  @JsonSubTypes.Type(value = LengthWork.class, name = "length"),
  @JsonSubTypes.Type(value = GenerateWork.class, name = "generate")
})
public sealed interface Work
    permits FormatWork,
        CommandWork,
        SimulatedWork,
        LeasedWork,
        StripeWork,
        SegmentWork,
        SumWork,
        SiftWork,
        GramWork,
        GramSumWork,
        SparseWork,
        LengthWork,
        GenerateWork {
  /** These units in words, for people. */
  default Optional<String> describe(Range range) {
    return Optional.empty();
  }

  /** Empty if these units have no place on a map. */
  default Optional<Region> region(Range range) {
    return Optional.empty();
  }
}
