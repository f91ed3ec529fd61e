//! Attention written as two products with a softmax between them.

use crate::analysis::run::steady::{Located, RunFacts};
use crate::device::Terminology;
use crate::present::findings::problem::{RunProblem, Words};
use crate::profile::ChainKind;
use crate::text::{counted, duration};

struct Attention(Located);

pub(super) fn find(run: &RunFacts) -> Option<impl RunProblem + use<>> {
    run.spare_in_chains(ChainKind::Attention).filter(|it| run.is_worth_a_line(it.all.ns)).map(Attention)
}

impl RunProblem for Attention {
    fn stake_ns(&self) -> Option<f64> {
        Some(self.0.all.ns)
    }

    fn located(&self) -> Option<Located> {
        Some(self.0)
    }

    fn words(&self, _: &RunFacts, _: &Terminology) -> Words {
        let evidence = format!(
            "A batched product, a softmax and another batched product follow each other {}, so the attention scores go through memory. The kernels between the two products take {}. The backward pass is not counted.",
            counted(self.0.all.count, "time", "times"),
            duration(self.0.all.ns)
        );
        let next_step = "Use fused attention, which never stores the scores. In Transformers, load the model with attn_implementation=\"sdpa\".";
        Words::new("Attention is not fused", evidence, next_step)
            .with_code("out = torch.nn.functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)")
    }
}
