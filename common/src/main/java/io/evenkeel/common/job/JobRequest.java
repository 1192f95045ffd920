package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;
import java.util.List;

/** What a client asks for. It has been checked, and its paths are full URIs. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ExportRequest.class, name = "export"),
  @JsonSubTypes.Type(value = RunRequest.class, name = "run"),
  @JsonSubTypes.Type(value = MultiplyRequest.class, name = "multiply"),
  @JsonSubTypes.Type(value = ConvertRequest.class, name = "convert"),
  @JsonSubTypes.Type(value = GenerateRequest.class, name = "generate")
})
public sealed interface JobRequest
    permits RunRequest, ExportRequest, MultiplyRequest, ConvertRequest, GenerateRequest {
  /** One line for listings, such as {@code multiply a.npy b.npy c.npy}. */
  String describe();

  /** Every file that the job reads or writes. */
  List<URI> paths();
}
