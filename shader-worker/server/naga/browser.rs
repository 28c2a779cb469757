//! The rules that browsers enforce and naga does not.

use naga::proc::Layouter;
use naga::{
    AddressSpace, Block, Expression, Function, Handle, ImageDimension, Literal, Module,
    SampleLevel, Statement, TypeInner,
};

use super::finding::{Checked, all_clear};
use super::read::ValidModule;
use super::{uniformity, walk};
use crate::findings::Finding;

/// How deep Chromium lets statements and their blocks nest.
const MAX_DEPTH: usize = 127;
/// The largest variable that Chromium gives one invocation.
const MAX_VARIABLE_BYTES: u32 = 1 << 16;

pub fn check(shader: &ValidModule) -> Checked {
    let mut findings = Vec::from_iter(uniformity::divergent_barrier(&shader.module));
    // Overrides count as constants, with their defaults.
    let shader = shader.specialized(None)?;
    let module = &shader.module;
    findings.extend(large_variables(module));
    let infos = module.functions.iter().map(|(handle, _)| &shader.info[handle]);
    let infos =
        infos.chain((0..module.entry_points.len()).map(|it| shader.info.get_entry_point(it)));
    for (function, info) in walk::functions(module).zip(infos) {
        let code = Code { module, function };
        let of_expressions = function.expressions.iter().filter_map(|(_, it)| match *it {
            Expression::ImageSample { image, offset, level, .. } => {
                let image = info[image].ty.inner_with(&module.types);
                code.sampling(image, offset, level)
            }
            _ => None,
        });
        let found = of_expressions.chain(control_flow(&function.body));
        findings.extend(found.map(|finding| finding.inside(function)));
    }
    all_clear(findings)
}

fn large_variables(module: &Module) -> Vec<Finding> {
    let mut sizes = Layouter::default();
    if sizes.update(module.to_ctx()).is_err() {
        return Vec::new();
    }
    let globals =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::Private);
    let locals = walk::functions(module).flat_map(|function| function.local_variables.iter());
    let all =
        globals.map(|(_, it)| (&it.name, it.ty)).chain(locals.map(|(_, it)| (&it.name, it.ty)));
    let refusal = |name: &Option<String>| {
        let name = name.as_deref().unwrap_or_default();
        let construct = format!("a variable of more than {MAX_VARIABLE_BYTES} bytes");
        Finding::lack(construct, "keep the values in a buffer or a texture").spelled(name)
    };
    all.filter(|(_, ty)| sizes[*ty].size > MAX_VARIABLE_BYTES).map(|(it, _)| refusal(it)).collect()
}

fn control_flow(body: &Block) -> Vec<Finding> {
    let mut findings = Vec::new();
    if depth(body) > MAX_DEPTH {
        let fix = "each `else if` counts as one level: use a `switch`, or a function for a part";
        findings.push(Finding::lack("more than 62 levels of branches and loops", fix));
    }
    let is_endless = |statement: &Statement| {
        let Statement::Loop { body, break_if: None, .. } = statement else { return false };
        let mut inside = walk::statements(body).into_iter();
        !breaks(body) && !inside.any(|(it, _)| matches!(it, Statement::Return { .. }))
    };
    if walk::statements(body).into_iter().any(|(statement, _)| is_endless(statement)) {
        let finding = Finding::lack("a loop with no way out", "give it a condition or a `break`");
        findings.push(finding.spelled("for while loop"));
    }
    findings
}

fn depth(block: &Block) -> usize {
    let of_statement = |statement| {
        let inner = walk::blocks(statement).into_iter().map(depth).max().unwrap_or(0);
        match statement {
            Statement::Block(_) => inner,
            // A case is a level of its own.
            Statement::Switch { .. } => inner + 2,
            _ => inner + 1,
        }
    };
    1 + block.iter().map(of_statement).max().unwrap_or(0)
}

/// Whether the body of a loop has a `break` that leaves that loop.
fn breaks(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::Loop { .. } | Statement::Switch { .. } => false,
        _ => walk::blocks(statement).into_iter().any(breaks),
    })
}

struct Code<'m> {
    module: &'m Module,
    function: &'m Function,
}

impl Code<'_> {
    fn sampling(
        &self,
        image: &TypeInner,
        offset: Option<Handle<Expression>>,
        level: SampleLevel,
    ) -> Option<Finding> {
        let is_far = |offset: Handle<Expression>| {
            let numbers = self.numbers(&self.function.expressions[offset]).unwrap_or_default();
            numbers.iter().any(|number| !(-8.0..=7.0).contains(number))
        };
        let (construct, fix) = match image {
            TypeInner::Image { dim: ImageDimension::D1, .. }
                if offset.is_some() || matches!(level, SampleLevel::Gradient { .. }) =>
            {
                ("an offset or a gradient on a 1D texture", "use a 2D texture with one row")
            }
            _ if offset.is_some_and(is_far) => {
                ("a texel offset outside -8 to 7", "add the offset to the coordinates")
            }
            _ => return None,
        };
        let spellings = "textureOffset textureGrad* textureLodOffset textureGatherOffset \
                         textureProjOffset textureSample* Sample* Gather*";
        Some(Finding::lack(construct, fix).spelled(spellings))
    }

    /// The components of a constant.
    fn numbers(&self, expression: &Expression) -> Option<Vec<f64>> {
        components(self.module, &self.function.expressions, expression)
    }
}

fn components(
    module: &Module,
    arena: &naga::Arena<Expression>,
    it: &Expression,
) -> Option<Vec<f64>> {
    let part = |handle: &Handle<Expression>| components(module, arena, &arena[*handle]);
    Some(match it {
        Expression::Literal(Literal::F32(number)) => vec![f64::from(*number)],
        Expression::Literal(Literal::I32(number)) => vec![f64::from(*number)],
        Expression::Literal(Literal::U32(number)) => vec![f64::from(*number)],
        Expression::Constant(constant) => {
            let globals = &module.global_expressions;
            components(module, globals, &globals[module.constants[*constant].init])?
        }
        Expression::Compose { components, .. } => {
            components.iter().map(part).collect::<Option<Vec<_>>>()?.concat()
        }
        Expression::Splat { size, value } => part(value)?.repeat(*size as usize),
        _ => return None,
    })
}
