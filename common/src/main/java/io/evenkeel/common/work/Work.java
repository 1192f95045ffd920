package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a worker needs in order to run any range of one stage of a job. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface Work {}
