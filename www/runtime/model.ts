// The network that `run` gives with its result.
import type { Model, Tensor } from "./api";
import { invalid } from "./messages";
import { plainData } from "./plain-data";
import { analyst } from "./pool";

export function modelOf(checkpoint: Blob): Model {
  const asker =
    (forActivity: boolean) =>
    async (boards: object, { steps }: { steps?: number } = {}) => {
      const { shape, data } = Object(boards) as Partial<Tensor<ArrayLike<number>>>;
      if (!Array.isArray(boards) && !(shape && data))
        throw invalid("boards: must be a list of boards, or an array as {shape, data}");
      const given = plainData("boards", data ? shape : boards);
      const values = data && Float64Array.from(data);
      return analyst().call((api) => api.askModel(checkpoint, forActivity, given, values, steps));
    };
  return {
    predict: asker(false) as Model["predict"],
    activity: asker(true) as Model["activity"],
    weights: () => analyst().call((api) => api.namedWeights(checkpoint)),
    checkpoint,
  };
}
