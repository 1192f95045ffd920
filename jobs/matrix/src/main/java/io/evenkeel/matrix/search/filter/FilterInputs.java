package io.evenkeel.matrix.search.filter;

/** The two tables of a search, open for reading, and how much of each is held at a time. */
public record FilterInputs(
    VectorReader queries,
    VectorReader corpus,
    int dimension,
    PanelSize queryPanel,
    PanelSize corpusPanel) {}
