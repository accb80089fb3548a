"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Card, callApi, ErrorMessage, Options, Select } from "@/app/_ui";
import type { HostChartData } from "@/lib/history";
import { CHART_RANGE_NAMES, CHART_RANGES, type ChartRange } from "@/lib/history/browser";
import { AvailabilityChart, BlockedChart, ResponseTimeChart, SizeChart } from "./charts";

interface ChartPanelProps {
  hostId: string;
  initial: HostChartData;
  sizeLimit: number;
}

export function ChartPanel({ hostId, initial, sizeLimit }: ChartPanelProps): ReactNode {
  const [range, setRange] = useState<ChartRange>();
  const [loaded, setLoaded] = useState<HostChartData>();
  const [error, setError] = useState<string | null>(null);

  // A refreshed page brings a new `initial`, and the chosen range must follow.
  useEffect(() => {
    if (!range) return;
    const stop = new AbortController();
    callApi<HostChartData>("GET", `/hosts/${hostId}/charts?range=${range}`, undefined, stop.signal).then(
      (answer) => {
        setLoaded(answer);
        setError(null);
      },
      (failure: Error) => stop.signal.aborted || setError(failure.message),
    );
    return () => stop.abort();
  }, [hostId, range, initial]);

  const data = loaded ?? initial;
  return (
    <Card
      title="Over time"
      description="A break in a line is a time without checks."
      actions={
        <Select
          label="Range"
          hideLabel
          value={range ?? initial.range}
          onChange={(event) => setRange(event.target.value as ChartRange)}
        >
          <Options items={CHART_RANGE_NAMES.map((name) => [name, CHART_RANGES[name].label])} />
        </Select>
      }
    >
      <ErrorMessage error={error} />
      <div className="@container" aria-busy={range !== undefined && range !== data.range}>
        <div className="grid @2xl:grid-cols-2 grid-cols-1 gap-x-8 gap-y-6">
          <BlockedChart data={data} />
          <AvailabilityChart data={data} />
          <ResponseTimeChart data={data} />
          <SizeChart data={data} limit={sizeLimit} />
        </div>
      </div>
    </Card>
  );
}
